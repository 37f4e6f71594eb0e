#include "tops.hpp"

void kemflow_inplace_ntt(hls::stream<bool>& inverse, top::Pairs& source, top::Pairs& result) {
#pragma HLS interface mode=axis port=inverse
#pragma HLS interface mode=axis port=source
#pragma HLS interface mode=axis port=result
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task inplace_transform(
      kem::inplace_transform<top::Ring, 2, void, kem::Config>, inverse, source, result);
}
