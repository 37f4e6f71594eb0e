// The transforms: pipelined or in place, and one for each direction or one for both.
#pragma once
#include "../../kernels/inplace_ntt.hpp"
#include "../../kernels/shared_ntt.hpp"
#include "../workers/routing.hpp"

namespace kem {

// The NTT's output goes to `vector`, to `addends` or to both, as the steps say.
template <class Config, Ntt NTT = Config::ntt, bool SHARED = Config::shares_transform>
struct Transforms {
  using Beats = typename Routing<Config>::Beats;

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local Beats ntt_out;
#pragma HLS stream variable=ntt_out depth=Config::fifo_depth
    ntt<typename Config::Ring, Config::lanes, Config, Config>(ntt_in, ntt_out);
    hls_thread_local hls::task ntt_fork(Routing<Config>::template fork<Transforms>, steps, ntt_out,
                                        vector, addends);
    inverse_ntt<typename Config::Ring, Config::lanes, Config, Config>(intt_in, intt_out);
  }
};

template <class Config>
struct Transforms<Config, Ntt::pipeline, true> {
  using Ring = typename Config::Ring;
  using Beats = typename Routing<Config>::Beats;

  static void direct(hls::stream<ForkStep>& in, hls::stream<TransformStep>& directions,
                     hls::stream<ForkStep>& forward) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const ForkStep step = in.read();
    const bool inverse = !step.to_first && !step.to_second;
    directions.write({1, inverse});
    if (!inverse) forward.write(step);
  }

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local hls::stream<TransformStep> transform_steps;
    hls_thread_local hls::stream<ForkStep> forward_steps;
    hls_thread_local Beats ntt_paired;
    hls_thread_local Beats ntt_out;
    hls_thread_local Beats intt_paired;
#pragma HLS stream variable=transform_steps depth=2
#pragma HLS stream variable=forward_steps depth=4
#pragma HLS stream variable=ntt_paired depth=2
#pragma HLS stream variable=ntt_out depth=Config::fifo_depth
#pragma HLS stream variable=intt_paired depth=2
    hls_thread_local hls::task director(direct, steps, transform_steps, forward_steps);
    Reorder<Ring, 2, Config>::to_paired(ntt_in, ntt_paired);
    hls_thread_local hls::task transformer(shared_transform<Ring, Config, Config::frugal, Config>,
                                           transform_steps, ntt_paired, ntt_out, intt_in,
                                           intt_paired);
    hls_thread_local hls::task ntt_fork(Routing<Config>::template fork<Transforms>, forward_steps,
                                        ntt_out, vector, addends);
    Reorder<Ring, 2, Config>::to_natural(intt_paired, intt_out);
  }
};

template <class Config>
struct Transforms<Config, Ntt::inplace, false> {
  using Ring = typename Config::Ring;
  using Beats = typename Routing<Config>::Beats;

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local Beats ntt_out;
#pragma HLS stream variable=ntt_out depth=Config::fifo_depth
    hls_thread_local hls::task ntt_engine(
        inplace_one_way<Ring, Config::lanes, false, Config, Config>, ntt_in, ntt_out);
    hls_thread_local hls::task ntt_fork(Routing<Config>::template fork<Transforms>, steps, ntt_out,
                                        vector, addends);
    hls_thread_local hls::task intt_engine(
        inplace_one_way<Ring, Config::lanes, true, Config, Config>, intt_in, intt_out);
  }
};

template <class Config>
struct Transforms<Config, Ntt::inplace, true> {
  using Ring = typename Config::Ring;
  using Beats = typename Routing<Config>::Beats;

  static void transform(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                        Beats& intt_in, Beats& intt_out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static InPlace<Ring, Config::lanes, Config, Config> engine;
    static ForkStep step;
    static bool busy = false;
#pragma HLS reset variable=engine
#pragma HLS reset variable=busy
    if (!busy) {
      step = steps.read();
      busy = true;
      return;
    }

    const bool inverse = !step.to_first && !step.to_second;
    auto beat = Beat<Ring, Config::lanes>::zero();
    if (engine.loads()) beat = inverse ? intt_in.read() : ntt_in.read();
    beat = engine.fire(inverse, beat);
    if (engine.unloads() && step.to_first) vector.write(beat);
    if (engine.unloads() && step.to_second) addends.write(beat);
    if (engine.unloads() && inverse) intt_out.write(beat);
    busy = engine.advance();
  }

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local hls::task transformer(transform, steps, ntt_in, vector, addends, intt_in,
                                           intt_out);
  }
};

}  // namespace kem
