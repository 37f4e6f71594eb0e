// What the small network's sequencer tells the mover, the decoder and the arithmetic.
#pragma once
#include "../program/program.hpp"

namespace kem {
namespace small {

// ---- The decoder.

// What a polynomial is for, which says where the decoder sends it.
enum class Use : uint8_t {
  transformed,  // its halves go to the first layer of an NTT
  subtracted,   // from a polynomial that is being exported; noise is negated for that
  subtracted_with_message,
  multiplied,  // it is part of a key's row
  checked,     // for the modulus, and goes no further
  message,     // is kept for subtracted_with_message
};

struct DecodeStep {
  uint8_t count;  // polynomials
  uint8_t width;  // bits of input for each coefficient: d, or twice eta
  bool is_noise;
  Use use;

  static constexpr DecodeStep of(Use use, int width, int count = 1) {
    DecodeStep step{};
    step.count = count;
    step.width = width;
    step.use = use;
    return step;
  }
};

// ---- The arithmetic. A slot holds a polynomial: the vector's come first, then the accumulator.

constexpr int kAccumulator = kMaxK;
constexpr int kSlots = kMaxK + 1;

enum class PassKind : uint8_t {
  forward,   // slot = NTT(the decoder's polynomial)
  inverse,   // slot = its inverse NTT
  multiply,  // accumulator = a row times slots 0 to `slot`
  exports,   // the encoder gets Compress_d(slot - the decoder's polynomial), or else slot itself
};

struct Pass {
  uint8_t count;  // one, or zero for no pass
  PassKind kind;
  uint8_t slot;
  uint8_t d;    // of what the pass gives the encoder, or zero. A product that has one is added to
                // the accumulator, as in t = A s + e.
  bool of_key;  // the row is the decoder's, and not the matrix's

  static constexpr Pass of(PassKind kind, int slot, int d = 0) {
    Pass pass{};
    pass.count = 1;
    pass.kind = kind;
    pass.slot = slot;
    pass.d = d;
    return pass;
  }
};

// ---- The mover.

constexpr int kStoreWords = 512;
constexpr int kChosenKey = 0;                     // where the shared key is picked, over rho
constexpr int kZeros = kStoreWords - kSeedWords;  // never stored

constexpr int kSuffixes = kMaxK * kMaxK;  // an entry's indices, a nonce, or k

enum class Source : uint8_t { request, encoder, sponge, store };

// What else the mover does with each word.
enum class Duty : uint8_t {
  none,
  read_header,
  skip_request,        // of as many words as the header says
  compare_ciphertext,  // with the store
  compare_key_hash,
  hear_modulus,     // the decoder's verdict
  offer_key,        // copies it to kChosenKey
  offer_rejection,  // does the same, after a mismatch
  send_properties,  // in as many words as the header says
  send_status,
};

// Moves words from one source to any of the store, the sponge, the decoder and the reply.
struct Move {
  uint8_t count;  // words, and the suffix if there is one
  Source source;
  uint16_t at;  // in the store: to load, to store or to compare
  bool stores;
  bool to_reply;
  DecodeStep decode;  // with a count, the words go to the decoder
  Duty duty;

  bool absorbs;
  Hash hash;
  uint8_t output_words;
  bool ends_message;  // with up to two bytes of suffix
  uint8_t suffix;
  uint8_t suffix_bytes;

  HashJob job() const {
#pragma HLS inline
    return squeezing(static_cast<Hash>(static_cast<unsigned>(hash) % 4), output_words % 64);
  }
  // Equal for moves that differ only in `at` and `suffix`.
  constexpr uint64_t form() const {
    const int fields[] = {static_cast<int>(source),
                          stores,
                          to_reply,
                          decode.count,
                          decode.width,
                          decode.is_noise,
                          static_cast<int>(decode.use),
                          static_cast<int>(duty),
                          absorbs,
                          static_cast<int>(hash),
                          ends_message,
                          suffix_bytes};
    uint64_t form = count << 8 | output_words;
    for (const int field : fields) form = form * 16 + field;
    return form;
  }

  static constexpr Move from(Source source, int words, int at = 0) {
    Move move{};
    move.count = words;
    move.source = source;
    move.at = at;
    return move;
  }
  static constexpr Move next_header() {
    Move move = from(Source::request, 1);
    move.duty = Duty::read_header;
    return move;
  }
  // A move that needs no word takes zeros.
  static constexpr Move only(Duty duty) {
    Move move = from(Source::store, 1, kZeros);
    move.duty = duty;
    move.to_reply = duty == Duty::send_status;
    return move;
  }
};

}  // namespace small
}  // namespace kem
