// One round of Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is at index x + 5 y.
#pragma once
#include "types.hpp"

namespace kem {
namespace keccak {

constexpr int kLanes = 25;
constexpr int kRounds = 24;

// Algorithm 2.
struct RhoOffsets {
  int of_lane[kLanes];
  constexpr RhoOffsets() : of_lane{} {
    for (int t = 0, x = 1, y = 0; t < kLanes - 1; ++t) {
      of_lane[x + 5 * y] = (t + 1) * (t + 2) / 2 % kWordBits;
      const int next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    }
  }
};

// Algorithms 5 and 6.
struct RoundConstants {
  uint64_t of_round[kRounds];
  constexpr RoundConstants() : of_round{} {
    constexpr unsigned polynomial = 0x171;  // x^8 + x^6 + x^5 + x^4 + 1
    unsigned lfsr = 1;
    for (uint64_t& constant : of_round) {
      for (int j = 0; j < 7; ++j) {
        constant |= uint64_t{lfsr & 1} << ((1 << j) - 1);
        lfsr = lfsr << 1 ^ (lfsr >> 7) * polynomial;
      }
    }
  }
};

inline Word rotate_left(Word lane, int bits) {
#pragma HLS inline
  return lane << bits | lane >> (kWordBits - bits);
}

inline void round(const Word (&in)[kLanes], UpTo<kRounds - 1> index, Word (&out)[kLanes]) {
#pragma HLS inline
  static constexpr RhoOffsets rho{};
  static constexpr RoundConstants iota{};

  Word parity[5];
  for (int x = 0; x < 5; ++x) parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];

  Word moved[kLanes];  // after theta, rho and pi
  for (int x = 0; x < 5; ++x) {
    const Word theta = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
    for (int y = 0; y < 5; ++y) {
      const int from = x + 5 * y;
      moved[y + 5 * ((2 * x + 3 * y) % 5)] = rotate_left(in[from] ^ theta, rho.of_lane[from]);
    }
  }

  for (int row = 0; row < kLanes; row += 5) {  // chi
    for (int x = 0; x < 5; ++x) {
      out[row + x] = moved[row + x] ^ (~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5]);
    }
  }
  out[0] ^= Word(iota.of_round[index]);
}

}  // namespace keccak
}  // namespace kem
