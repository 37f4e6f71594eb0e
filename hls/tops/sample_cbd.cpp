#include "tops.hpp"

void kemflow_sample_cbd(hls::stream<kem::CbdStep>& steps, top::Words& prf,
                        hls::stream<top::Noise>& noise) {
#pragma HLS interface mode=axis port=steps
#pragma HLS interface mode=axis port=prf
#pragma HLS interface mode=axis port=noise
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task sample_cbd(kem::sample_cbd<top::Ring, top::kLanes, top::Etas>, steps,
                                        prf, noise);
}
