#include "../families/symmetric_90s.hpp"

#include "symmetric.hpp"

void kemflow_symmetric_90s(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer) {
#pragma HLS interface mode=axis port=message
#pragma HLS interface mode=axis port=answer
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  kem::Symmetric90s<void>::connect(message, answer);
}
