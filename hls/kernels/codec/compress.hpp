// Compress and Decompress (FIPS 203 equations 4.7 and 4.8), for any d in Widths.
// With d = Ring::bits there is no compression, as in the keys.
#pragma once
#include "../modular.hpp"
#include "../policies/barrett.hpp"
#include "../policies/tables.hpp"

namespace kem {

// With no multiplier: the quotient of Barrett's reduction (Xing & Li).
template <class Ring, class Widths>
Coeff<Ring> compress_by_division(Coeff<Ring> x, unsigned d) {
#pragma HLS inline
  constexpr uint64_t most = (uint64_t{Ring::q - 1} << (Ring::bits - 1)) + Ring::q / 2;
  UpTo<most> shifted = 0;
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (choice != 0 && static_cast<int>(d) != width) continue;
    if (width != Ring::bits) shifted = UpTo<most>(x) << width;
  }
  if (d == Ring::bits) return x;
  return barrett::Division<Ring, most>(shifted + Ring::q / 2).quotient;
}

// Each digit of x has its share of x / q in a table, rounded up to 2 * bits + 1 fractional bits.
// x / q is at least 1 / 2^bits q below the next fraction of `bits` bits, so those come out exact.
template <class Ring, int DIGIT>
struct FractionShares {
  static constexpr int kPoint = 2 * Ring::bits + 1;
  uint32_t words[1 << kTableInputs];

  constexpr FractionShares() : words{} {
    for (int digit = 0; digit < 1 << kTableInputs; ++digit) {
      words[digit] = (digit * power_of_two(DIGIT * kTableInputs + kPoint) + Ring::q - 1) / Ring::q;
    }
  }
  static ap_uint<kPoint> of(Coeff<Ring> x) {
#pragma HLS inline
    return Rom<FractionShares>::at(ap_uint<kTableInputs>(x >> DIGIT * kTableInputs));
  }
};

// For x of two digits. Rounding x / q to d bits needs only its first d + 1.
template <class Ring, class Widths>
Coeff<Ring> compress_by_tables(Coeff<Ring> x, unsigned d) {
#pragma HLS inline
  const Coeff<Ring> fraction =
      (FractionShares<Ring, 0>::of(x) + FractionShares<Ring, 1>::of(x)) >> (Ring::bits + 1);
  Coeff<Ring> half = 0;
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (static_cast<int>(d) == width && width != Ring::bits) half = 1 << (Ring::bits - 1 - width);
  }
  const Coeff<Ring> rounded = fraction + half;
  Coeff<Ring> result = 0;
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (choice != 0 && static_cast<int>(d) != width) continue;
    result.range(width - 1, 0) = width == Ring::bits ? x : rounded >> (Ring::bits - width);
  }
  return result;
}

// x times 2^d / q, rounded. That product is at least 1 / 2q from a tie, and the error of a
// rounded 2^d / q with 2 * bits fractional bits stays below that for every x < q.
// The bits above the low d are not cleared.
template <class Ring, class Widths, class Policy = DefaultPolicy>
Coeff<Ring> compress(Coeff<Ring> x, unsigned d) {
#pragma HLS inline
  constexpr int point = 2 * Ring::bits;
  if (Policy::reduction == Reduction::barrett || point > kMultiplierBits) {
    return compress_by_division<Ring, Widths>(x, d);
  }
  if (Policy::table_factors != 0) return compress_by_tables<Ring, Widths>(x, d);
  using Scale = ap_uint<point>;
  Scale scale = 0;
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (choice != 0 && static_cast<int>(d) != width) continue;
    // Just under one also rounds x to itself, and fits.
    scale = width == Ring::bits ? power_of_two(point) - 1
                                : (power_of_two(point + width) + Ring::q / 2) / Ring::q;
  }
  return (Product<Policy::multiplier>::of(x, scale) + Scale(power_of_two(point - 1))) >> point;
}

// y, below 2^d, times q / 2^d, rounded. With d = Ring::bits it is y mod q (Algorithm 6, line 3).
template <class Ring, class Widths>
Coeff<Ring> decompress(Coeff<Ring> y, unsigned d) {
#pragma HLS inline
  constexpr int point = Widths::largest() < Ring::bits ? Widths::largest() : Ring::bits - 1;
  ap_uint<point> fraction = 0;  // y / 2^d
  bool uncompressed = false;
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (choice != 0 && static_cast<int>(d) != width) continue;
    uncompressed = width == Ring::bits;
    if (!uncompressed) fraction = y << (point - width);
  }
  if (uncompressed) return Modular<Ring>::lift(y - Ring::q);
  return ((times<Ring::q>(fraction) >> (point - 1)) + 1) >> 1;
}

}  // namespace kem
