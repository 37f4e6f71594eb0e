#include "tops.hpp"

void kemflow_mac(hls::stream<kem::MacStep>& steps, top::Beats& vector, top::Beats& row,
                 top::Beats& products) {
#pragma HLS interface mode=axis port=steps
#pragma HLS interface mode=axis port=vector
#pragma HLS interface mode=axis port=row
#pragma HLS interface mode=axis port=products
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task mac(
      kem::multiply_accumulate<top::Ring, top::kLanes, kem::kMaxK, void,
                               /*GAMMAS_IN_BLOCK_RAM=*/false, kem::Config>,
      steps, vector, row, products);
}
