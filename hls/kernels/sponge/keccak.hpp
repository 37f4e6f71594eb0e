// The rounds of Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is at index x + 5 y.
#pragma once
#include "../types.hpp"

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

// Algorithms 5 and 6, for every EVERY rounds from FIRST. A constant of zero follows the last.
template <int FIRST, int EVERY>
struct RoundConstants {
  uint64_t of_step[kRounds / EVERY + 1];
  constexpr RoundConstants() : of_step{} {
    constexpr unsigned polynomial = 0x171;  // x^8 + x^6 + x^5 + x^4 + 1
    unsigned lfsr = 1;
    for (int round = 0; round < kRounds; ++round) {
      for (int j = 0; j < 7; ++j) {
        if (round % EVERY == FIRST) of_step[round / EVERY] |= uint64_t{lfsr & 1} << ((1 << j) - 1);
        lfsr = lfsr << 1 ^ (lfsr >> 7) * polynomial;
      }
    }
  }
};

inline Word rotate_left(Word lane, int bits) {
#pragma HLS inline
  return lane << bits | lane >> (kWordBits - bits);
}

// Where pi takes a lane (Algorithm 3).
constexpr int moved_to(int lane) { return lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5); }

// A round in two parts, with the registers between them: the lanes, and what theta adds to each
// column. Just enough lanes are held with theta already added that a bit of chi has five inputs,
// and fits half a LUT6. In the first ABSORBING lanes, one of the five is the message's.
template <int ABSORBING>
struct Round {
  static constexpr bool is_held_with_theta(int lane) {
    const int x = moved_to(lane) % 5;
    const int absorbing_in_row = ABSORBING - moved_to(lane) / 5 * 5;
    return x == 2 || x == 4 || (x == 1 && absorbing_in_row > 0) || (x == 3 && absorbing_in_row > 2);
  }

  static void begin(const Word (&in)[kLanes], Word (&held)[kLanes], Word (&theta)[5]) {
#pragma HLS inline
    Word parity[5];
    for (int x = 0; x < 5; ++x)
      parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    for (int x = 0; x < 5; ++x)
      theta[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
    for (int i = 0; i < kLanes; ++i)
      held[i] = is_held_with_theta(i) ? Word(in[i] ^ theta[i % 5]) : in[i];
  }

  // Of round EVERY step + FIRST.
  template <int FIRST, int EVERY>
  static void end(const Word (&held)[kLanes], const Word (&theta)[5], UpTo<kRounds / EVERY> step,
                  Word (&out)[kLanes]) {
#pragma HLS inline
    static constexpr RhoOffsets rho{};
    static constexpr RoundConstants<FIRST, EVERY> iota{};

    Word moved[kLanes];  // after theta, rho and pi
    for (int i = 0; i < kLanes; ++i) {
      const Word lane = is_held_with_theta(i) ? held[i] : Word(held[i] ^ theta[i % 5]);
      moved[moved_to(i)] = rotate_left(lane, rho.of_lane[i]);
    }
    for (int row = 0; row < kLanes; row += 5) {  // chi
      for (int x = 0; x < 5; ++x) {
        out[row + x] = moved[row + x] ^ (~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5]);
      }
    }
    out[0] ^= Word(iota.of_step[step]);
  }
};

// A step is ROUNDS rounds between one set of registers and the next. This ends its first COUNT.
template <class Round, int ROUNDS, int COUNT = ROUNDS>
struct Step {
  static_assert(kRounds % ROUNDS == 0, "a permutation must be whole steps");

  static void end(const Word (&held)[kLanes], const Word (&theta)[5], UpTo<kRounds / ROUNDS> step,
                  Word (&out)[kLanes]) {
#pragma HLS inline
    Word earlier[kLanes];
    Word begun[kLanes];
    Word next_theta[5];
    Step<Round, ROUNDS, COUNT - 1>::end(held, theta, step, earlier);
    Round::begin(earlier, begun, next_theta);
    Round::template end<COUNT - 1, ROUNDS>(begun, next_theta, step, out);
  }
};

template <class Round, int ROUNDS>
struct Step<Round, ROUNDS, 1> {
  static void end(const Word (&held)[kLanes], const Word (&theta)[5], UpTo<kRounds / ROUNDS> step,
                  Word (&out)[kLanes]) {
#pragma HLS inline
    Round::template end<0, ROUNDS>(held, theta, step, out);
  }
};

}  // namespace keccak
}  // namespace kem
