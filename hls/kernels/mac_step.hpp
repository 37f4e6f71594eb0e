// What both forms of the multiply-accumulate kernel use.
#pragma once
#include "cursor.hpp"
#include "policies/pointwise.hpp"
#include "policies/twiddles.hpp"

namespace kem {

struct MacStep {
  uint8_t count;    // polynomials in the row
  bool new_vector;  // take the vector from its stream, and keep it for the next rows
  bool no_row;      // only do that
};

template <class Ring>
struct GammaPowers {
  static constexpr int size = Ring::n / 2;
  static constexpr int runs = 1;
  static constexpr int at(int i) { return Ring::gamma(i); }
};

template <class Ring, int L>
Pair<Ring> pair_at(const Beat<Ring, L>& beat, int lane) {
#pragma HLS inline
  return {{beat.lane[lane]}, {beat.lane[lane + 1]}};
}

template <class Ring, int L>
void set_pair(Beat<Ring, L>& beat, int lane, Pair<Ring> pair) {
#pragma HLS inline
  beat.lane[lane] = pair.even.value;
  beat.lane[lane + 1] = pair.odd.value;
}

}  // namespace kem
