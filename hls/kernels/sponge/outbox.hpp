// The sponge's output side, which sends the last block while the rounds run.
#pragma once
#include "messages.hpp"

namespace kem {
namespace sponge_detail {

// The block being sent.
struct Outbox {
  HashJob job;
  UpTo<kMaxRate - 1> word;
  UpTo<kMaxRate - 1> final_word;
  bool sending;
  bool ends_job;

  // `rest` is the job, with the words that it has yet to send.
  void fill(const HashJob& rest, bool more_blocks) {
#pragma HLS inline
    job = rest;
    word = 0;
    final_word = (more_blocks ? rate_words(rest.hash) : rest.output_words) - 1;
    sending = true;
    ends_job = !more_blocks;
  }
};

// Picks a word of a block over two firings, which takes six LUTs a bit where one multiplexer takes
// ten: first a word from one group of four, with zero from the others, and then all of those.
template <class Id>
Word pick_late(const Word (&block)[kMaxRate], unsigned index) {
#pragma HLS inline
  constexpr int groups = (kMaxRate + 3) / 4;
  static Word picked[groups];
#pragma HLS array_partition variable=picked type=complete
  Word earlier = 0;
  for (unsigned group = 0; group < groups; ++group) {
    earlier |= picked[group];
    const Word word = block[4 * group + (4 * group + 4 <= kMaxRate ? index % 4 : 0)];
    picked[group] = index / 4 == group ? word : Word(0);
  }
  return earlier;
}

// The rest of the word that is being picked.
struct Label {
  uint8_t tag;
  bool resumed;
  bool last;
  bool valid;
};

}  // namespace sponge_detail
}  // namespace kem
