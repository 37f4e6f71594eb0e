// Reduction by tables, which suits an FPGA: a LUT gives one bit of the residue of any six bits.
// The high bits are replaced by their residues until one correction is enough.
#pragma once
#include "../modular.hpp"
#include "../rom.hpp"
#include "plain_factor.hpp"

namespace kem {
namespace table {

constexpr int kLutInputs = 6;

template <class Ring, int SHIFT, int BITS, int OFFSET>
struct Residues {
  int32_t words[1 << BITS];
  constexpr Residues() : words{} {
    for (int i = 0; i < 1 << BITS; ++i)
      words[i] = Ring::multiply(i, Ring::power(2, SHIFT)) + OFFSET;
  }
};

// The low LOW bits of x, plus the residue of each of the DIGITS groups of six above them.
template <class Ring, int LOW, int DIGITS>
struct Folded {
  static constexpr uint64_t kMost = Folded<Ring, LOW, DIGITS - 1>::kMost + Ring::q - 1;

  template <int W>
  static UpTo<kMost> of(ap_uint<W> x) {
#pragma HLS inline
    constexpr int shift = LOW + (DIGITS - 1) * kLutInputs;
    const ap_uint<kLutInputs> digit = x >> shift;
    const Coeff<Ring> residue = Rom<Residues<Ring, shift, kLutInputs, 0>>::at(digit);
    return Folded<Ring, LOW, DIGITS - 1>::of(x) + residue;
  }
};

template <class Ring, int LOW>
struct Folded<Ring, LOW, 0> {
  static constexpr uint64_t kMost = power_of_two(LOW) - 1;

  template <int W>
  static UpTo<kMost> of(ap_uint<W> x) {
#pragma HLS inline
    return x;
  }
};

template <class Ring, uint64_t MOST>
Coeff<Ring> reduce(UpTo<MOST> x) {
#pragma HLS inline
  constexpr int digits = (bits_for(MOST) - Ring::bits + kLutInputs - 2) / kLutInputs;
  using Fold = Folded<Ring, bits_for(MOST) - digits * kLutInputs, digits>;
  constexpr int low = Ring::bits - 1;  // these bits stay below q
  constexpr int high = bits_for(Fold::kMost) - low;
  static_assert(high <= kLutInputs, "one fold must leave a single digit");

  const UpTo<Fold::kMost> folded = Fold::of(x);
  const int32_t residue_less_q = Rom<Residues<Ring, low, high, -Ring::q>>::at(folded >> low);
  return Modular<Ring>::lift(ap_uint<low>(folded) + residue_less_q);
}

}  // namespace table

template <class Ring, uint64_t MOST, Binding BINDING>
struct TableReduction : PlainFactor<Ring> {
  static Coeff<Ring> multiply(UpTo<MOST> a, Coeff<Ring> w) {
#pragma HLS inline
    return table::reduce<Ring, MOST*(Ring::q - 1)>(Product<BINDING>::alone(a, w));
  }

  static Coeff<Ring> reduce(UpTo<MOST> x) {
#pragma HLS inline
    return table::reduce<Ring, MOST>(x);
  }
};

}  // namespace kem
