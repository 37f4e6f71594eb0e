#include "../kernels/ntt.hpp"

#include "tops.hpp"

void kemflow_ntt(top::Beats& plain, top::Beats& transformed) {
#pragma HLS interface mode=axis port=plain
#pragma HLS interface mode=axis port=transformed
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  kem::ntt<top::Ring, top::kLanes, void, kem::Config>(plain, transformed);
}
