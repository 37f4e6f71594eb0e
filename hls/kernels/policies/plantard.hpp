// Plantard's multiplication, with the range enlarged for unreduced operands (Huang et al.).
//
// Their precomputed factor is the fraction w / q, rounded up. a w mod q is q times the fractional
// part of a w / q, so no correction follows. In units of the last bit, results lie
// 2^kFactorBits / q apart, and the rounding of w adds less than a. What is left of that distance
// lets the fraction be rounded up to fewer bits.
#pragma once
#include "../modular/shift_add.hpp"
#include "product.hpp"

namespace kem {

template <class Ring, uint64_t MOST = Ring::q - 1, Binding BINDING = Binding::dsp>
struct Plantard {
  static constexpr int q = Ring::q;
  // An eighth of the distance is left over.
  static constexpr int kFactorBits = bits_for((MOST + MOST / 8) * q);
  using Factor = ap_uint<kFactorBits>;

  static constexpr uint64_t factor(int w) { return (w * power_of_two(kFactorBits) + q - 1) / q; }

  // That factor is also -w 2^kFactorBits mod q, divided by q modulo 2^kFactorBits.
  static constexpr int scaled(int w) { return Ring::multiply(q - w, Ring::power(2, kFactorBits)); }
  static Factor factor_of_scaled(Coeff<Ring> scaled) {
#pragma HLS inline
    return times<inverse_modulo_power_of_two(q, kFactorBits)>(scaled);
  }

  static Coeff<Ring> multiply(UpTo<MOST> a, Factor w) {
#pragma HLS inline
    // Only the low bits of a meet the bits of w that the multiplier has no room for.
    Factor addend = power_of_two(kSpareBits);
    for (int i = kMultiplierBits; i < kFactorBits; ++i)
      addend += Factor(w[i] ? a.to_uint() : 0) << i;
    return residue(Product<BINDING>::of(a, ap_uint<kMultiplierBits>(w)) + addend);
  }

  static Coeff<Ring> reduce(UpTo<MOST> x) {
#pragma HLS inline
    return residue(times<factor(1)>(x) + Factor(power_of_two(kSpareBits)));
  }

 private:
  static constexpr uint64_t kDistance = power_of_two(kFactorBits) / q;
  static constexpr int kSpareBits = bits_for(kDistance - MOST - 1) - 1;
  static_assert(MOST + power_of_two(kSpareBits) < kDistance, "rounding reaches the next residue");

  static Coeff<Ring> residue(Factor fraction) {
#pragma HLS inline
    constexpr int kept_bits = kFactorBits - kSpareBits;
    return times<q>(ap_uint<kept_bits>(fraction >> kSpareBits)) >> kept_bits;
  }
};

}  // namespace kem
