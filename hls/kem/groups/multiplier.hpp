// The multiplier, at the width of the other workers or at twice that.
#pragma once
#include "../../kernels/mac.hpp"
#include "../../kernels/stream/regroup.hpp"
#include "../program/steps.hpp"
#include "../workers/streams.hpp"

namespace kem {

template <class Config, bool WIDE = (Config::mac_lanes > Config::lanes)>
struct Multiplier {
  using Beats = BeatsOf<Config>;

  static void connect(hls::stream<MacStep>& steps, Beats& vector, Beats& rows, Beats& products) {
#pragma HLS inline
    hls_thread_local hls::task mac(multiply_accumulate<typename Config::Ring, Config::lanes, kMaxK,
                                                       Config, Config::gammas_in_block_ram, Config>,
                                   steps, vector, rows, products);
  }
};

// The rows are queued while the vector is still being sampled, and then go at twice the rate.
template <class Config>
struct Multiplier<Config, true> {
  using Ring = typename Config::Ring;
  using Beats = BeatsOf<Config>;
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
    hls_thread_local hls::task vector_widen(widen<Coeff<Ring>, W, L, ForVector>, vector,
                                            wide_vector);
    hls_thread_local hls::task row_widen(widen<Coeff<Ring>, W, L, ForRows>, rows, wide_rows);
    hls_thread_local hls::task mac(
        multiply_accumulate<Ring, W, kMaxK, Config, /*GAMMAS_IN_BLOCK_RAM=*/false, Config>, steps,
        wide_vector, wide_rows, wide_products);
    hls_thread_local hls::task product_narrow(narrow<Coeff<Ring>, W, L, Config>, wide_products,
                                              products);
  }
};

}  // namespace kem
