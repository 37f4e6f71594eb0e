#include "../kernels/aes.hpp"
#include "symmetric.hpp"

void kemflow_aes_ctr(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer) {
#pragma HLS interface mode=axis port=message
#pragma HLS interface mode=axis port=answer
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  kem::aes_ctr(message, answer);
}
