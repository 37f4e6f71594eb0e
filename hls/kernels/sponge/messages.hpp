// What goes into a sponge, and what comes out.
#pragma once
#include "../types.hpp"

namespace kem {

enum class Hash : uint8_t { sha3_256, sha3_512, shake128, shake256 };

constexpr int rate_words(Hash hash) {
  return hash == Hash::sha3_512 ? 9 : hash == Hash::shake128 ? 21 : 17;
}
constexpr int kMaxRate = rate_words(Hash::shake128);

struct HashJob {
  Hash hash;
  uint8_t output_words;  // at least one
  bool resume;           // absorb nothing, and squeeze on from the block after the last output
  uint8_t tag;           // returned with the output
};

// A message is its whole words, then a last chunk with the 0 to 7 bytes that remain and zeros
// above.
struct Chunk {
  Word data;
  HashJob job;  // the same in all of a message's chunks
  bool last;
  ap_uint<3> last_bytes;
};

struct Squeezed {
  Word data;
  uint8_t tag;
  bool resumed;
  bool last;
};

}  // namespace kem
