#include "tops.hpp"

void kemflow_encode(hls::stream<kem::CodecStep>& steps, top::Beats& plain, top::Words& encoded) {
#pragma HLS interface mode=axis port=steps
#pragma HLS interface mode=axis port=plain
#pragma HLS interface mode=axis port=encoded
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task encode(
      kem::encode<top::Ring, top::kLanes, top::Widths, void, kem::Config>, steps, plain, encoded);
}
