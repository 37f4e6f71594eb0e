// One in-place engine for both transforms. It also does the work of the fork after the NTT.
#pragma once
#include "../../kernels/inplace_ntt.hpp"
#include "../program/steps.hpp"
#include "streams.hpp"

namespace kem {

template <class Config>
void inplace_both_ways(hls::stream<ForkStep>& steps, BeatsOf<Config>& ntt_in,
                       BeatsOf<Config>& vector, BeatsOf<Config>& addends, BeatsOf<Config>& intt_in,
                       BeatsOf<Config>& intt_out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Ring = typename Config::Ring;
  using Engine = InPlace<Ring, Config::lanes, Config, Config>;
  auto& banks = Engine::Memory::contents();
  static Engine engine;
  static ForkStep step;
  static bool busy = false;
#pragma HLS dependence variable=banks type=inter direction=RAW dependent=true distance=Engine::kDistance
#pragma HLS reset variable=engine
#pragma HLS reset variable=busy
  if (!busy) {
    step = steps.read();
    busy = true;
    return;
  }

  const bool inverse = step.is_inverse();
  auto beat = Beat<Ring, Config::lanes>::zero();
  if (engine.loads()) beat = inverse ? intt_in.read() : ntt_in.read();
  beat = engine.fire(banks, inverse, beat);
  if (engine.unloads() && step.to_first) vector.write(beat);
  if (engine.unloads() && step.to_second) addends.write(beat);
  if (engine.unloads() && inverse) intt_out.write(beat);
  busy = engine.advance();
}

}  // namespace kem
