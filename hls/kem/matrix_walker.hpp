// Turns the step that samples the matrix into one XOF job for each entry (FIPS 203 Algorithm 13,
// lines 3 to 7). Other steps pass through.
//
// Two entries are in flight, so the sponge never waits for the sampler's report. When an entry
// falls short, the sampler ignores the one behind it. The walker then replays the short entry to
// restore the sponge's state, resumes it a block at a time for as long as it takes, and goes on
// from there. How long that is depends on rho alone, which is public.
#pragma once
#include "steps.hpp"

namespace kem {

struct MatrixEntry {
  UpTo<kMaxK> row;
  UpTo<kMaxK - 1> column;

  MatrixEntry next(unsigned k) const {
#pragma HLS inline
    if (column.to_uint() + 1 == k) return {row + 1, 0};
    return {row, column + 1};
  }
};

template <class Config>
void matrix_walker(hls::stream<HashStep>& in, hls::stream<bool>& completed,
                   hls::stream<HashStep>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  enum class Phase : uint8_t { load, decide, listen, replay, resume };
  static Phase phase = Phase::load;
  static HashStep step;
  static MatrixEntry unasked;
  static MatrixEntry oldest;  // of those in flight
  static ap_uint<2> in_flight = 0;
  static bool resuming = false;
#pragma HLS reset variable=phase
#pragma HLS reset variable=in_flight
#pragma HLS reset variable=resuming

  const Phase now = phase;
  const unsigned k = step.matrix_k;
  const MatrixEntry entry = now == Phase::replay ? oldest : unasked;
  const bool passes = now == Phase::decide && k == 0;
  const bool asks = now == Phase::decide && unasked.row != k && in_flight != 2;

  HashStep job = step;
  if (k != 0) {
    const unsigned i = entry.row;
    const unsigned j = entry.column;
    job.suffix = step.transposed ? i | j << 8 : j | i << 8;
  }
  if (now == Phase::resume) {
    job.count = 1;
    job.job.resume = true;
    job.job.output_words = kMaxRate;
  }
  if (passes || asks || now == Phase::replay || now == Phase::resume) out.write(job);

  if (now == Phase::load) {
    step = in.read();
    unasked = {0, 0};
    oldest = {0, 0};
    phase = Phase::decide;
  } else if (asks) {
    unasked = entry.next(k);
    ++in_flight;
  } else if (now == Phase::decide) {
    phase = in_flight == 0 ? Phase::load : Phase::listen;
  } else if (now == Phase::replay) {
    unasked = entry.next(k);
    in_flight = 1;
    resuming = true;
    phase = Phase::resume;
  } else if (now == Phase::resume) {
    phase = Phase::listen;
  } else if (completed.read()) {
    oldest = oldest.next(k);
    --in_flight;
    resuming = false;
    phase = Phase::decide;
  } else {
    phase = resuming ? Phase::resume : Phase::replay;
  }
}

}  // namespace kem
