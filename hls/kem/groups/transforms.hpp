// The transforms: pipelined or in place, and one for each direction or one for both.
#pragma once
#include "../../kernels/inplace_ntt.hpp"
#include "../../kernels/shared_ntt.hpp"
#include "../workers/direct.hpp"
#include "../workers/fork.hpp"
#include "../workers/inplace_both_ways.hpp"

namespace kem {

// The NTT's output goes to `vector`, to `addends` or to both, as the steps say.
template <class Config, Ntt NTT = Config::ntt, bool SHARED = Config::shares_transform>
struct Transforms {
  using Beats = BeatsOf<Config>;

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local Beats ntt_out;
#pragma HLS stream variable=ntt_out depth=Config::fifo_depth
    ntt<typename Config::Ring, Config::lanes, Config, Config>(ntt_in, ntt_out);
    hls_thread_local hls::task ntt_fork(fork<Config, Transforms>, steps, ntt_out, vector, addends);
    inverse_ntt<typename Config::Ring, Config::lanes, Config, Config>(intt_in, intt_out);
  }
};

template <class Config>
struct Transforms<Config, Ntt::pipeline, true> {
  using Ring = typename Config::Ring;
  using Beats = BeatsOf<Config>;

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
    hls_thread_local hls::task direct(kem::direct<Config>, steps, transform_steps, forward_steps);
    Reorder<Ring, 2, Config>::to_paired(ntt_in, ntt_paired);
    hls_thread_local hls::task shared_transform(
        kem::shared_transform<Ring, Config, Config::last_twiddles_in_block_ram, Config>,
        transform_steps, ntt_paired, ntt_out, intt_in, intt_paired);
    hls_thread_local hls::task ntt_fork(fork<Config, Transforms>, forward_steps, ntt_out, vector,
                                        addends);
    Reorder<Ring, 2, Config>::to_natural(intt_paired, intt_out);
  }
};

template <class Config>
struct Transforms<Config, Ntt::inplace, false> {
  using Ring = typename Config::Ring;
  using Beats = BeatsOf<Config>;

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local Beats ntt_out;
#pragma HLS stream variable=ntt_out depth=Config::fifo_depth
    hls_thread_local hls::task ntt_inplace_one_way(
        inplace_one_way<Ring, Config::lanes, /*INVERSE=*/false, Config, Config>, ntt_in, ntt_out);
    hls_thread_local hls::task ntt_fork(fork<Config, Transforms>, steps, ntt_out, vector, addends);
    hls_thread_local hls::task intt_inplace_one_way(
        inplace_one_way<Ring, Config::lanes, /*INVERSE=*/true, Config, Config>, intt_in, intt_out);
  }
};

template <class Config>
struct Transforms<Config, Ntt::inplace, true> {
  using Beats = BeatsOf<Config>;

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local hls::task inplace_both_ways(kem::inplace_both_ways<Config>, steps, ntt_in,
                                                 vector, addends, intt_in, intt_out);
  }
};

}  // namespace kem
