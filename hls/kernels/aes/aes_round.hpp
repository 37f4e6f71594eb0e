// The steps of AES-256's cipher and key expansion (FIPS 197, 5.1 and 5.2).
#pragma once
#include <cstddef>
#include <utility>

#include "../types.hpp"

namespace kem {
namespace aes {

constexpr int kRounds = 14;

// Row 0 is in the low bits.
using Column = uint32_t;
using Block = Lanes<Column, 4>;

// Each byte times x (4.2).
constexpr Column doubled(Column column) {
  const Column overflows = column >> 7 & 0x01010101;
  return (column & 0x7f7f7f7f) << 1 ^ overflows ^ overflows << 1 ^ overflows << 3 ^ overflows << 4;
}

constexpr Column rotated(Column column, int rows) {
  return column >> 8 * rows | column << (32 - 8 * rows);
}

// The inverse in GF(2^8), then the affine map (5.1.1). The powers of x + 1 are all the units.
struct SBox {
  uint8_t words[256];
  constexpr SBox() : words{0x63} {
    Column powers[256] = {1};
    for (int i = 1; i < 256; ++i) powers[i] = powers[i - 1] ^ doubled(powers[i - 1]);
    for (int i = 0; i < 255; ++i) {
      const Column b = powers[255 - i];
      const Column spread = b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4;
      words[powers[i]] = static_cast<uint8_t>(spread ^ spread >> 8 ^ 0x63);
    }
  }
};

// Partitioned, because it lies in a recurrence and a ROM would take a cycle.
template <size_t... I>
uint8_t substituted(uint8_t byte, std::index_sequence<I...> /*all*/) {
#pragma HLS inline
  constexpr SBox box{};
  static const uint8_t table[] = {box.words[I]...};
#pragma HLS array_partition variable=table type=complete
  return table[byte];
}

inline Column sub_word(Column column) {
#pragma HLS inline
  Column result = 0;
  for (int bit = 0; bit < 32; bit += 8) {
    result |= Column{substituted(column >> bit & 0xff, std::make_index_sequence<256>{})} << bit;
  }
  return result;
}

// SubBytes and ShiftRows.
inline Block sub_and_shift(const Block& state) {
#pragma HLS inline
  Block result = Block::zero();
  for (int c = 0; c < 4; ++c) {
    Column shifted = 0;
    for (int row = 0; row < 4; ++row) shifted |= state.lane[(c + row) % 4] & 0xffU << 8 * row;
    result.lane[c] = sub_word(shifted);
  }
  return result;
}

inline Block mix_columns(Block state) {
#pragma HLS inline
  for (int c = 0; c < 4; ++c) {
    const Column pairs = state.lane[c] ^ rotated(state.lane[c], 1);
    state.lane[c] = doubled(pairs) ^ rotated(state.lane[c], 1) ^ rotated(pairs, 2);
  }
  return state;
}

inline Block add_key(Block state, const Block& key) {
#pragma HLS inline
  for (int c = 0; c < 4; ++c) state.lane[c] ^= key.lane[c];
  return state;
}

// The keys of a round and of the one before, from which all later ones follow.
struct Keys {
  Block previous;
  Block current;

  // After an odd round, the word is rotated and `constant`, which is Rcon, is added.
  Keys next(bool is_odd, uint8_t constant) const {
#pragma HLS inline
    const Column last = sub_word(current.lane[3]);
    Column column = is_odd ? rotated(last, 1) ^ constant : last;
    Keys keys{current, previous};
    for (int c = 0; c < 4; ++c) {
      column ^= previous.lane[c];
      keys.current.lane[c] = column;
    }
    return keys;
  }
};

}  // namespace aes
}  // namespace kem
