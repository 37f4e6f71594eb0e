#include "tops.hpp"

void kemflow_decode(hls::stream<kem::CodecStep>& steps, top::Words& encoded, top::Beats& plain) {
#pragma HLS interface mode=axis port=steps
#pragma HLS interface mode=axis port=encoded
#pragma HLS interface mode=axis port=plain
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task decode(kem::decode<top::Ring, top::kLanes, top::Widths>, steps,
                                    encoded, plain);
}
