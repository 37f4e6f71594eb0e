// What travels on streams.
#pragma once
#include <ap_int.h>
#include <hls_stream.h>
#include <hls_task.h>

#include "ring.hpp"

namespace kem {

// Eight bytes, the first in the low bits.
constexpr int kWordBits = 64;
using Word = ap_uint<kWordBits>;

// An integer from 0 to MOST.
template <uint64_t MOST>
using UpTo = ap_uint<bits_for(MOST)>;

// In [0, q), unless a comment says otherwise.
template <class Ring>
using Coeff = ap_uint<Ring::bits>;

template <class T, int L>
struct Lanes {
  T lane[L];

  // Empty braces would not do: AMD's ap_uint has a constructor that leaves it undefined.
  static Lanes zero() {
#pragma HLS inline
    Lanes lanes;
    for (int i = 0; i < L; ++i) lanes.lane[i] = 0;
    return lanes;
  }
};

// L consecutive coefficients. A polynomial is n / L beats.
template <class Ring, int L>
using Beat = Lanes<Coeff<Ring>, L>;

// The values that a run-time parameter, such as d or eta, may take in one build.
template <int... VALUES>
struct Choices {
  static constexpr int size = sizeof...(VALUES);

  static constexpr int at(int i) {
    const int values[] = {VALUES...};
    return values[i];
  }
  static constexpr int largest(int from = 0) {
    return from + 1 == size || at(from) > largest(from + 1) ? at(from) : largest(from + 1);
  }
};

}  // namespace kem
