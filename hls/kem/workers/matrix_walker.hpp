// Turns the message for the matrix into one XOF job for each entry (FIPS 203 Algorithm 13, lines 3
// to 7). Other messages pass through.
//
// Two entries are in flight, so the sponge never waits for the sampler's report. When an entry
// falls short, the sampler ignores the one behind it. The walker then replays the short entry to
// restore the sponge's state, resumes it a block at a time for as long as it takes, and asks for
// the other again. How long that is depends on rho alone, which is public.
#pragma once
#include "../program/program.hpp"

namespace kem {

struct MatrixEntry {
  UpTo<kMaxK> row;
  UpTo<kMaxK - 1> column;
};

// The entries of a k by k matrix, and the bytes after rho that name each.
struct SquareGrid {
  static constexpr int kIndexBytes = 2;
  UpTo<kMaxK - 1> last_row;
  bool transposed;

  UpTo<kMaxK - 1> last_column() const {
#pragma HLS inline
    return last_row;
  }
  unsigned indices(unsigned i, unsigned j) const {
#pragma HLS inline
    return transposed ? i | j << 8 : j | i << 8;
  }
};

// Which job to send next. Of every WALKERS entries, counted across matrices, this one takes TURN.
template <class Grid, int TURN, int WALKERS>
struct Walk {
  enum class Phase : uint8_t { load, decide, send, resume, listen };
  Phase phase;
  Grid grid;
  UpTo<WALKERS - 1> turn;
  MatrixEntry unasked;
  MatrixEntry older;  // of those in flight
  MatrixEntry newer;
  ap_uint<2> in_flight;
  bool resuming;

  void start(Word suffix) {
#pragma HLS inline
    grid.last_row = suffix;
    grid.transposed = (suffix & matrix_suffix(1, true)) != 0;
    unasked = {0, 0};
    phase = Phase::decide;
  }

  void decide() {
#pragma HLS inline
    const MatrixEntry entry = unasked;
    if (entry.row > grid.last_row || in_flight == 2) {
      phase = in_flight == 0 ? Phase::load : Phase::listen;
      return;
    }
    if (turn == TURN) {
      if (in_flight == 0) older = entry;
      newer = entry;
      ++in_flight;
      phase = Phase::send;
    }
    turn = turn == WALKERS - 1 ? 0 : turn.to_uint() + 1;
    unasked = entry.column == grid.last_column() ? MatrixEntry{entry.row + 1, 0}
                                                 : MatrixEntry{entry.row, entry.column + 1};
  }

  void hear(bool completed) {
#pragma HLS inline
    if (completed) {
      phase = resuming && in_flight == 2 ? Phase::send : Phase::decide;
      older = newer;
      --in_flight;
    } else {
      phase = resuming ? Phase::resume : Phase::send;
    }
    resuming = !completed;
  }

  // The bytes after rho.
  unsigned indices() const {
#pragma HLS inline
    const MatrixEntry entry = resuming ? older : newer;
    return grid.indices(entry.row.to_uint() % kMaxK, entry.column);
  }
};

template <class Config, int TURN, int WALKERS>
void matrix_walker(hls::stream<Chunk>& in, hls::stream<bool>& completed, hls::stream<Chunk>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Grid = typename Config::Grid;
  using Phase = typename Walk<Grid, TURN, WALKERS>::Phase;
  static Walk<Grid, TURN, WALKERS> walk;
  static Word rho[kSeedWords];  // goes round, with its next word first
  static UpTo<kSeedWords> word = 0;
#pragma HLS array_partition variable=rho type=complete
#pragma HLS reset variable=rho
#pragma HLS reset variable=walk
#pragma HLS reset variable=word

  const Phase now = walk.phase;
  const unsigned at = word;
  const bool resumes = now == Phase::resume;
  const bool ends = resumes || at == kSeedWords;
  const HashJob job{XOF.hash, resumes ? uint8_t{kMaxRate} : uint8_t{Config::entry_words}, resumes,
                    XOF.tag};
  Chunk chunk{rho[0], job, ends, Grid::kIndexBytes};
  bool sends = now == Phase::send || resumes;
  bool counts = now == Phase::send;

  if (now == Phase::load) {
    const Chunk given = in.read();
    counts = Config::sponges > 1 || given.job.tag == XOF.tag;
    sends = !counts;
    chunk.data = given.data;
    if (Config::sponges == 1) chunk = given;
    if (ends) walk.start(given.data);
  } else if (now == Phase::decide) {
    walk.decide();
  } else if (now == Phase::listen) {
    walk.hear(completed.read());
  } else if (ends) {
    walk.phase = resumes ? Phase::listen : walk.resuming ? Phase::resume : Phase::decide;
  }
  if (counts && !ends) {
    for (int i = 1; i < kSeedWords; ++i) rho[i - 1] = rho[i];
    rho[kSeedWords - 1] = chunk.data;
  }
  if (ends) chunk.data = walk.indices();
  if (sends) out.write(chunk);
  if (counts) word = ends ? 0 : at + 1;
}

}  // namespace kem
