#include "../kernels/sha2.hpp"
#include "symmetric.hpp"

void kemflow_sha512(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer) {
#pragma HLS interface mode=axis port=message
#pragma HLS interface mode=axis port=answer
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  kem::sha2_hash<kem::Sha512>(message, answer);
}
