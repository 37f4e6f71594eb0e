// The transforms and the multiplier, each in the two forms that a build can choose.
#pragma once
#include "../kernels/shared_ntt.hpp"
#include "routing.hpp"

namespace kem {

// The NTT's output goes to `vector`, to `addends` or to both, as the steps say.
template <class Config, bool SHARED = Config::shares_transform>
struct Transforms {
  using Beats = typename Routing<Config>::Beats;

  static void connect(hls::stream<ForkStep>& steps, Beats& ntt_in, Beats& vector, Beats& addends,
                      Beats& intt_in, Beats& intt_out) {
#pragma HLS inline
    hls_thread_local Beats ntt_out;
#pragma HLS stream variable=ntt_out depth=2
    ntt<typename Config::Ring, Config::lanes, Config>(ntt_in, ntt_out);
    hls_thread_local hls::task ntt_fork(Routing<Config>::template fork<Transforms>, steps, ntt_out,
                                        vector, addends);
    inverse_ntt<typename Config::Ring, Config::lanes, Config>(intt_in, intt_out);
  }
};

template <class Config>
struct Transforms<Config, true> {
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
#pragma HLS stream variable=ntt_out depth=2
#pragma HLS stream variable=intt_paired depth=2
    hls_thread_local hls::task director(direct, steps, transform_steps, forward_steps);
    Reorder<Ring, 2, Config>::to_paired(ntt_in, ntt_paired);
    hls_thread_local hls::task transformer(shared_transform<Ring, Config, Config::frugal>,
                                           transform_steps, ntt_paired, ntt_out, intt_in,
                                           intt_paired);
    hls_thread_local hls::task ntt_fork(Routing<Config>::template fork<Transforms>, forward_steps,
                                        ntt_out, vector, addends);
    Reorder<Ring, 2, Config>::to_natural(intt_paired, intt_out);
  }
};

template <class Config, bool WIDE = (Config::mac_lanes > Config::lanes)>
struct Multiplier {
  using Beats = typename Routing<Config>::Beats;

  static void connect(hls::stream<MacStep>& steps, Beats& vector, Beats& rows, Beats& products) {
#pragma HLS inline
    hls_thread_local hls::task mac(
        multiply_accumulate<typename Config::Ring, Config::lanes, kMaxK, Config,
                            (Config::frugal && Config::lanes == 2)>,
        steps, vector, rows, products);
  }
};

// The rows are queued while the vector is still being sampled, and then go at twice the rate.
template <class Config>
struct Multiplier<Config, true> {
  using Ring = typename Config::Ring;
  using Beats = typename Routing<Config>::Beats;
  static constexpr int L = Config::lanes;
  static constexpr int W = Config::mac_lanes;

  static void connect(hls::stream<MacStep>& steps, Beats& vector, Beats& rows, Beats& products) {
#pragma HLS inline
    struct ForVector;
    struct ForRows;
    hls_thread_local hls::stream<Beat<Ring, W>> wide_vector;
    hls_thread_local hls::stream<Beat<Ring, W>> wide_rows;
    hls_thread_local hls::stream<Beat<Ring, W>> wide_products;
#pragma HLS stream variable=wide_vector depth=1
#pragma HLS stream variable=wide_rows depth=((kMaxK + 1) * kMaxK * Ring::n / W)
#pragma HLS stream variable=wide_products depth=(Ring::n / W)
#pragma HLS bind_storage variable=wide_rows type=fifo impl=bram
#pragma HLS bind_storage variable=wide_products type=fifo impl=lutram
    hls_thread_local hls::task vector_widener(widen<Coeff<Ring>, W, L, ForVector>, vector,
                                              wide_vector);
    hls_thread_local hls::task row_widener(widen<Coeff<Ring>, W, L, ForRows>, rows, wide_rows);
    hls_thread_local hls::task mac(multiply_accumulate<Ring, W, kMaxK, Config>, steps, wide_vector,
                                   wide_rows, wide_products);
    hls_thread_local hls::task product_slicer(narrow<Coeff<Ring>, W, L, Config>, wide_products,
                                              products);
  }
};

}  // namespace kem
