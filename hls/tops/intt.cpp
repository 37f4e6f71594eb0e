#include "../kernels/ntt.hpp"
#include "tops.hpp"

void kemflow_intt(top::Beats& transformed, top::Beats& plain) {
#pragma HLS interface mode=axis port=transformed
#pragma HLS interface mode=axis port=plain
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local top::Beats relayed;
#pragma HLS stream variable=relayed depth=2
  hls_thread_local hls::task relay(top::relay<kem::Beat<top::Ring, top::kLanes>>, transformed,
                                   relayed);
  kem::inverse_ntt<top::Ring, top::kLanes, void, kem::Config>(relayed, plain);
}
