#include "tops.hpp"

void kemflow_sample_ntt(hls::stream<kem::Squeezed>& xof, hls::stream<bool>& completed,
                        top::Beats& samples) {
#pragma HLS interface mode=axis port=xof
#pragma HLS interface mode=axis port=completed
#pragma HLS interface mode=axis port=samples
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::stream<kem::Beat<top::Ring, kem::kSampleGroup>> groups;
#pragma HLS stream variable=groups depth=4
  hls_thread_local hls::task sampler(kem::sample_ntt<top::Ring>, xof, completed, groups);
  hls_thread_local hls::task slicer(
      kem::narrow<kem::Coeff<top::Ring>, kem::kSampleGroup, top::kLanes>, groups, samples);
}
