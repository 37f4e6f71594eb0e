#include "tops.hpp"

void kemflow_sample_ntt(hls::stream<kem::Squeezed>& xof, hls::stream<bool>& completed,
                        top::Beats& samples) {
#pragma HLS interface mode=axis port=xof
#pragma HLS interface mode=axis port=completed
#pragma HLS interface mode=axis port=samples
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  constexpr int group = top::Config::sample_lanes;
  hls_thread_local hls::stream<kem::Beat<top::Ring, group>> groups;
#pragma HLS stream variable=groups depth=4
  hls_thread_local hls::task sample_ntt(kem::sample_ntt<top::Ring, top::Config::Parser, group>, xof,
                                        completed, groups);
  hls_thread_local hls::task narrow(kem::narrow<kem::Coeff<top::Ring>, group, top::kLanes>, groups,
                                    samples);
}
