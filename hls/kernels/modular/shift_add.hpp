// Multiplication by a constant as a balanced tree of adders, which needs no DSP.
#pragma once
#include "../types.hpp"

namespace kem {
namespace shift_add {

// The terms in the shortest sum of signed powers of two.
constexpr int terms(uint64_t c) {
  int count = 0;
  for (uint64_t digits = c ^ 3 * c; digits != 0; digits /= 2) count += static_cast<int>(digits % 2);
  return count;
}

// c = high + low, or high - low.
struct Split {
  uint64_t high, low;
  bool subtract;

  // Fewest adders first, then the shallowest tree, then sums before differences.
  constexpr int cost() const {
    const int deeper = terms(high) > terms(low) ? terms(high) : terms(low);
    return 64 * (terms(high) + terms(low)) + 2 * deeper + (subtract ? 1 : 0);
  }
};

constexpr Split best_split(uint64_t odd) {
  Split best{odd - 1, 1, false};
  for (uint64_t step = 2; step < odd; step *= 2) {
    const uint64_t low = odd % step;
    const Split sum{odd - low, low, false};
    const Split difference{odd - low + step, step - low, true};
    if (sum.cost() < best.cost()) best = sum;
    if (difference.cost() < best.cost()) best = difference;
  }
  return best;
}

template <uint64_t C, int W>
using Product = ap_uint<W + bits_for(C)>;

template <uint64_t C, bool EVEN = C % 2 == 0>
struct Times {
  template <int W>
  static Product<C, W> of(ap_uint<W> x) {
#pragma HLS inline
    constexpr Split split = best_split(C);
    const auto high = Times<split.high>::of(x);
    const auto low = Times<split.low>::of(x);
    return split.subtract ? Product<C, W>(high - low) : Product<C, W>(high + low);
  }
};

template <uint64_t C>
struct Times<C, true> {
  template <int W>
  static Product<C, W> of(ap_uint<W> x) {
#pragma HLS inline
    return Product<C, W>(Times<C / 2>::of(x)) << 1;
  }
};

template <>
struct Times<1, false> {
  template <int W>
  static Product<1, W> of(ap_uint<W> x) {
#pragma HLS inline
    return x;
  }
};

}  // namespace shift_add

template <uint64_t C, int W>
shift_add::Product<C, W> times(ap_uint<W> x) {
#pragma HLS inline
  static_assert(C > 0, "the constant must be positive");
  return shift_add::Times<C>::of(x);
}

}  // namespace kem
