#include "tops.hpp"

void kemflow_sponge(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& digest) {
#pragma HLS interface mode=axis port=message
#pragma HLS interface mode=axis port=digest
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::stream<kem::Chunk> relayed;
#pragma HLS stream variable=relayed depth=2
  hls_thread_local hls::task relay(top::relay<kem::Chunk>, message, relayed);
  hls_thread_local hls::task sponge(kem::sponge<kem::kMaxRate, void, kem::Config>, relayed, digest);
}
