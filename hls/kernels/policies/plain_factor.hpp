// For the reductions that take a known factor as it is.
#pragma once
#include "../types.hpp"

namespace kem {

template <class Ring>
struct PlainFactor {
  using Factor = Coeff<Ring>;
  static constexpr uint64_t factor(int w) { return w; }
  static constexpr int scaled(int w) { return w; }
  static Factor factor_of_scaled(Coeff<Ring> scaled) {
#pragma HLS inline
    return scaled;
  }
};

}  // namespace kem
