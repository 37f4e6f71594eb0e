// The small network's one multiplier and its adders, modulo q (after Xing & Li, section 3.1):
//
//   mode        product               sum               difference
//   (none)      w y                   x + product       x - product
//   inverse     w (y - x)             (x + y) / 2       -product
//   exports     w (y - x)             product
//   compresses  w (y - x) / q, rounded, which with w = 2^d is Compress_d(y - x)
#pragma once
#include "../../kernels/policies/sums.hpp"

namespace kem {
namespace small {

struct Mode {
  bool inverse;
  bool exports;
  bool compresses;  // as it exports
};

template <class Ring>
struct Results {
  Coeff<Ring> product, sum, difference;
};

template <class Ring, class Policy>
Results<Ring> butterfly(Mode mode, Coeff<Ring> x, Coeff<Ring> y, Coeff<Ring> w) {
#pragma HLS inline
  using Mod = Modular<Ring>;
  using Value = Coeff<Ring>;
  constexpr uint64_t most = uint64_t{Ring::q - 1} * (Ring::q - 1);
  const Value zero = 0;

  const Value factor = Mod::subtract(y, mode.inverse || mode.exports ? x : zero);
  const Value rounding = mode.compresses ? Ring::q / 2 : 0;
  const barrett::Division<Ring, most> division(Product<Policy::multiplier>::of(w, factor) +
                                               rounding);
  const Value product = mode.compresses ? Value(division.quotient) : division.remainder;

  // Halving x + x gives x, so the other modes need no way round it.
  const Value mean = halved<Ring>(Residue<Ring>{Mod::add(x, mode.inverse ? y : x)}).value;
  const Value kept = mode.exports ? zero : mean;
  return {product, Mod::add(kept, mode.inverse ? zero : product),
          Mod::subtract(mode.inverse ? zero : kept, product)};
}

}  // namespace small
}  // namespace kem
