// Three ways to c + a b modulo X^2 - gamma (FIPS 203 Algorithm 12). A fourth, which keeps b1 gamma
// from row to row, is in asymmetric_mac.hpp.
#pragma once
#include "sums.hpp"

namespace kem {

template <class Ring>
struct Pair {
  Residue<Ring> even, odd;
};

template <class Ring, class Policy>
struct BaseCase {
  using Mod = Modular<Ring>;
  using Multiplier = Reducer<Ring, Policy>;
  using Factor = typename Multiplier::Factor;
  using Sum = Adders<Ring, Policy, Policy::mac_sums>;
  using Operand = Pair<Ring>;

  static Operand multiply_add(Operand a, Operand b, Factor gamma, Operand c) {
#pragma HLS inline
    if (Policy::pointwise == Pointwise::schoolbook) return schoolbook(a, b, gamma, c);
    if (Policy::pointwise == Pointwise::karatsuba) return karatsuba(a, b, gamma, c);
    const auto shared = shared_product(a, b);
    return toeplitz(shared, a, b, {Multiplier::multiply(b.odd.value, gamma)}, c);
  }

  // Five multipliers.
  static Operand schoolbook(Operand a, Operand b, Factor gamma, Operand c) {
#pragma HLS inline
    const Residue<Ring> twisted{Multiplier::multiply(b.odd.value, gamma)};
    return result(
        Sum::add(Sum::product(a.odd, twisted), Sum::add(Sum::product(a.even, b.even), c.even)),
        Sum::add(Sum::product(a.odd, b.even), Sum::add(Sum::product(a.even, b.odd), c.odd)));
  }

  // Four (Xing & Li, equations 10 and 11), but a1 b1 needs a reduction of its own.
  static Operand karatsuba(Operand a, Operand b, Factor gamma, Operand c) {
#pragma HLS inline
    const auto low = Sum::product(a.even, b.even);
    const auto high = Sum::product(a.odd, b.odd);
    const auto both = Sum::product(whole(a), whole(b));
    const Residue<Ring> twisted{Multiplier::multiply(reduced<Ring, Policy>(high), gamma)};
    return result(Sum::add(Sum::add(low, c.even), twisted),
                  cross_terms(Sum::add(both, c.odd), Sum::add(low, high)));
  }

  // Four, and no further reduction. Both coefficients share one product:
  //
  //     a0 b0 + a1 b1 gamma = (a0 + a1) b0 + a1 (b1 gamma - b0)
  //     a0 b1 + a1 b0       = (a0 + a1) b0 + a0 (b1 - b0)
  template <class Shared>
  static Operand toeplitz(Shared shared, Operand a, Operand b, Residue<Ring> twisted, Operand c) {
#pragma HLS inline
    const auto for_even = Sum::product(a.odd, EagerSums<Ring, Policy>::subtract(twisted, b.even));
    const auto even = Sum::add(for_even, Sum::add(shared, c.even));
    const auto for_odd = Sum::product(a.even, EagerSums<Ring, Policy>::subtract(b.odd, b.even));
    return result(even, Sum::add(for_odd, Sum::add(shared, c.odd)));
  }

  static auto shared_product(Operand a, Operand b) {
#pragma HLS inline
    return Sum::product(whole(a), b.even);
  }

 private:
  static constexpr uint64_t kTop = Ring::q - 1;

  static Bounded<2 * kTop> whole(Operand x) {
#pragma HLS inline
    return {x.even.value + x.odd.value};
  }

  // Unreduced, the difference is exactly a0 b1 + a1 b0 + c1, so it needs no multiple of q.
  template <uint64_t A, uint64_t B>
  static Bounded<2 * kTop * kTop + kTop> cross_terms(Bounded<A> all, Bounded<B> squares) {
#pragma HLS inline
    return {all.value - squares.value};
  }
  static Residue<Ring> cross_terms(Residue<Ring> all, Residue<Ring> squares) {
#pragma HLS inline
    return EagerSums<Ring, Policy>::subtract(all, squares);
  }

  template <uint64_t EVEN, uint64_t ODD>
  static Operand result(Bounded<EVEN> even, Bounded<ODD> odd) {
#pragma HLS inline
    return {{reduced<Ring, Policy>(even)}, {reduced<Ring, Policy>(odd)}};
  }
};

}  // namespace kem
