// The sponge's input side, which gathers and pads the next block while the rounds run.
#pragma once
#include "messages.hpp"

namespace kem {
namespace sponge_detail {

// The domain bits and the first bit of pad10*1 follow the message (FIPS 202, B.2).
inline Word padded(const Chunk& chunk) {
#pragma HLS inline
  const bool is_xof = chunk.job.hash == Hash::shake128 || chunk.job.hash == Hash::shake256;
  Word word = chunk.data;
  for (int i = 0; i < 8; ++i) {
    if (chunk.last && i == chunk.last_bytes) word |= Word(is_xof ? 0x1f : 0x06) << 8 * i;
  }
  return word;
}

// The block being gathered.
struct Inbox {
  HashJob job;
  UpTo<kMaxRate> words;
  bool full;
  bool ends_message;

  void accept(const Chunk& chunk) {
#pragma HLS inline
    job = chunk.job;
    full = chunk.last || words == rate_words(chunk.job.hash) - 1;
    ends_message = chunk.last;
    ++words;
  }
};

}  // namespace sponge_detail
}  // namespace kem
