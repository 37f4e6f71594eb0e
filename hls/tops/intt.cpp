#include "../kernels/ntt.hpp"
#include "tops.hpp"

void kemflow_intt(top::Beats& transformed, top::Beats& plain) {
#pragma HLS interface mode=axis port=transformed
#pragma HLS interface mode=axis port=plain
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  kem::inverse_ntt<top::Ring, top::kLanes>(transformed, plain);
}
