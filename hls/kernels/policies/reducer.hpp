// The reduction that a policy names. Each takes values up to MOST, gives [0, q), and has:
//
//     Factor, factor(w)      how a factor that is known at compile time is stored
//     multiply(a, factor)    a w mod q
//     reduce(x)              x mod q
//     factor_of_scaled(s)    the same factor at run time, from s = scaled(w), which is linear in w
#pragma once
#include <tuple>

#include "barrett.hpp"
#include "montgomery.hpp"
#include "plantard.hpp"

namespace kem {

// Plantard's where a factor is known, and else Barrett's with a rounded reciprocal.
template <class Ring, uint64_t MOST, Binding BINDING>
struct MixedReduction : Plantard<Ring, MOST, BINDING> {
  static Coeff<Ring> reduce(UpTo<MOST> x) {
#pragma HLS inline
    return Modular<Ring>::template reduce<MOST>(x);
  }
};

// In the order of enum Reduction.
template <class Ring, uint64_t MOST, Binding BINDING>
using Reductions = std::tuple<MixedReduction<Ring, MOST, BINDING>, Barrett<Ring, MOST, BINDING>,
                              Montgomery<Ring, MOST, BINDING>, Plantard<Ring, MOST, BINDING>>;

template <class Ring, class Policy, uint64_t MOST = Ring::q - 1>
using Reducer = std::tuple_element_t<static_cast<size_t>(Policy::reduction),
                                     Reductions<Ring, MOST, Policy::multiplier>>;

}  // namespace kem
