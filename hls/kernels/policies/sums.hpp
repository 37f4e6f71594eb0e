// Sums that are reduced at once, or left to grow until something needs a residue (Huang et al.).
// Each value's bound is in its type, so the compiler proves that nothing overflows.
#pragma once
#include <type_traits>

#include "reducer.hpp"

namespace kem {

template <uint64_t MOST>
struct Bounded {
  static constexpr uint64_t kMost = MOST;
  UpTo<MOST> value;

  template <uint64_t WIDER>
  UpTo<WIDER> within() const {
#pragma HLS inline
    static_assert(MOST <= WIDER, "the value may not fit");
    return value;
  }
};

template <class Ring>
using Residue = Bounded<Ring::q - 1>;

template <class Ring, class Policy>
struct EagerSums {
  using Mod = Modular<Ring>;

  template <uint64_t A, uint64_t B>
  static Residue<Ring> product(Bounded<A> a, Bounded<B> b) {
#pragma HLS inline
    return {
        Reducer<Ring, Policy, A * B>::reduce(Product<Policy::multiplier>::alone(a.value, b.value))};
  }
  static Residue<Ring> add(Residue<Ring> a, Residue<Ring> b) {
#pragma HLS inline
    return {Mod::add(a.value, b.value)};
  }
  static Residue<Ring> subtract(Residue<Ring> a, Residue<Ring> b) {
#pragma HLS inline
    return {Mod::subtract(a.value, b.value)};
  }
};

template <class Ring, class Policy>
struct LazySums {
  static constexpr uint64_t multiple_above(uint64_t x) { return (x / Ring::q + 1) * Ring::q; }

  template <uint64_t A, uint64_t B>
  static Bounded<A * B> product(Bounded<A> a, Bounded<B> b) {
#pragma HLS inline
    return {Product<Policy::multiplier>::of(a.value, b.value)};
  }
  template <uint64_t A, uint64_t B>
  static Bounded<A + B> add(Bounded<A> a, Bounded<B> b) {
#pragma HLS inline
    return {a.value + b.value};
  }
  template <uint64_t A, uint64_t B>
  static Bounded<A + multiple_above(B)> subtract(Bounded<A> a, Bounded<B> b) {
#pragma HLS inline
    return {a.value + UpTo<multiple_above(B)>(multiple_above(B)) - b.value};
  }
};

template <class Ring, class Policy, Sums SUMS>
using Adders =
    std::conditional_t<SUMS == Sums::lazy, LazySums<Ring, Policy>, EagerSums<Ring, Policy>>;

// Costs nothing if x is a residue already.
template <class Ring, class Policy, uint64_t MOST>
Coeff<Ring> reduced(Bounded<MOST> x) {
#pragma HLS inline
  if (MOST < Ring::q) return x.value;
  return Reducer<Ring, Policy, MOST>::reduce(x.value);
}

// x / 2 mod q. A residue stays one.
template <class Ring, uint64_t MOST>
auto halved(Bounded<MOST> x) {
#pragma HLS inline
  constexpr uint64_t largest_odd = MOST - 1 + MOST % 2;
  const Coeff<Ring> half = x.value[0] ? (Ring::q + 1) / 2 : 0;
  return Bounded<(largest_odd + Ring::q) / 2>{(x.value >> 1) + half};
}

}  // namespace kem
