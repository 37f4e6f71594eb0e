// Restores the matrix's order: an entry from one sampler, and then one from each of LATER others.
#pragma once
#include "streams.hpp"

namespace kem {

template <class Config, int LATER>
void interleave(Samples<Config>& own, Samples<Config>& later, Samples<Config>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  constexpr int entry_beats = Config::Ring::n / Config::sample_lanes;
  constexpr int round = (LATER + 1) * entry_beats;
  static UpTo<round - 1> time = 0;
#pragma HLS reset variable=time
  const auto beat = time < entry_beats ? own.read() : later.read();
  out.write(beat);
  time = time == round - 1 ? 0 : time.to_uint() + 1;
}

}  // namespace kem
