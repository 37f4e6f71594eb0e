#include "tops.hpp"

void kemflow_shared_ntt(hls::stream<kem::TransformStep>& steps, top::Pairs& forward_in,
                        top::Pairs& forward_out, top::Pairs& inverse_in, top::Pairs& inverse_out) {
#pragma HLS interface mode=axis port=steps
#pragma HLS interface mode=axis port=forward_in
#pragma HLS interface mode=axis port=forward_out
#pragma HLS interface mode=axis port=inverse_in
#pragma HLS interface mode=axis port=inverse_out
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  using Reorder = kem::Reorder<top::Ring, 2, void>;
  hls_thread_local hls::stream<kem::TransformStep> relayed_steps;
  hls_thread_local top::Pairs relayed;
  hls_thread_local top::Pairs paired_in;
  hls_thread_local top::Pairs paired_out;
#pragma HLS stream variable=relayed_steps depth=2
#pragma HLS stream variable=relayed depth=2
#pragma HLS stream variable=paired_in depth=2
#pragma HLS stream variable=paired_out depth=2
  hls_thread_local hls::task step_relay(top::relay<kem::TransformStep>, steps, relayed_steps);
  hls_thread_local hls::task relay(top::relay<kem::Beat<top::Ring, 2>>, inverse_in, relayed);
  Reorder::to_paired(forward_in, paired_in);
  hls_thread_local hls::task shared_transform(
      kem::shared_transform<top::Ring, void, /*LAST_TWIDDLES_IN_BLOCK_RAM=*/false, kem::Config>,
      relayed_steps, paired_in, forward_out, relayed, paired_out);
  Reorder::to_natural(paired_out, inverse_out);
}
