// The small network's one multiplier and its adders, modulo q (after Xing & Li, section 3.1):
//
//   mode        product                   sum            difference
//   (none)      w y                       x + product    x - product
//   inverse     w (y - x)                 (x + y) / 2    -product
//   drops_x     w y                       product        -product
//   compresses  w (y - x) / q, rounded    product
//
// With w = 2^d, the last is Compress_d(y - x).
#pragma once
#include "../../kernels/policies/sums.hpp"

namespace kem {
namespace small {

struct Mode {
  bool inverse;
  bool drops_x;
  bool compresses;  // and drops x from the sum
};

template <class Ring>
struct Results {
  Coeff<Ring> product, sum, difference;
};

// x / q, or one more, for x below q^2 (Barrett). 2^24 / q is 5039.7, and 5040 is 2^12 times 5 / 4
// times 63 / 64. Two guard bits and a carry make up for what the shifts drop.
constexpr unsigned estimate_quotient(unsigned x) {
#pragma HLS inline
  const unsigned scaled = ((x >> 9 | 1) + (x >> 11 | 1)) / 2;
  return (scaled - (scaled >> 6)) / 4;
}

// The estimate never falls as x grows, so the two ends of each quotient prove it.
constexpr bool estimates_hold(unsigned q) {
  for (unsigned quotient = 0; quotient < q; ++quotient) {
    if (estimate_quotient(quotient * q) < quotient) return false;
    if (estimate_quotient(quotient * q + q - 1) > quotient + 1) return false;
  }
  return true;
}

// x / q or x mod q, which share the adder that corrects them.
template <class Ring>
Coeff<Ring> divide(ap_uint<2 * Ring::bits> x, bool wants_quotient) {
#pragma HLS inline
  static_assert(estimates_hold(Ring::q), "the estimate is for q = 3329");
  const Coeff<Ring> estimate = estimate_quotient(x);
  const typename Modular<Ring>::Signed rest = x - times<Ring::q>(estimate);
  const Coeff<Ring> correction = rest >= 0 ? 0 : wants_quotient ? -1 : Ring::q;
  return correction + (wants_quotient ? estimate : Coeff<Ring>(rest));
}

template <class Ring, class Policy>
Results<Ring> butterfly(Mode mode, Coeff<Ring> x, Coeff<Ring> y, Coeff<Ring> w) {
#pragma HLS inline
  using Mod = Modular<Ring>;
  using Value = Coeff<Ring>;
  const Value zero = 0;

  const Value factor = Mod::subtract(y, mode.inverse || mode.compresses ? x : zero);
  const Value rounding = mode.compresses ? Ring::q / 2 : 0;
  const Value product =
      divide<Ring>(Product<Policy::multiplier>::of(w, factor) + rounding, mode.compresses);

  // Halving x + x gives x, so the other modes need no way round it.
  const Value mean = halved<Ring>(Residue<Ring>{Mod::add(x, mode.inverse ? y : x)}).value;
  const Value kept = mode.drops_x ? zero : mean;
  return {product, Mod::add(kept, mode.inverse ? zero : product),
          Mod::subtract(mode.inverse ? zero : kept, product)};
}

}  // namespace small
}  // namespace kem
