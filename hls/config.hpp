// The one type that describes a build.
#pragma once
#include "kernels/ring.hpp"

// A flow passes each knob as -DKEMFLOW_<KNOB>. The defaults are the preset `balanced`.
#ifndef KEMFLOW_LANES
#define KEMFLOW_LANES 4
#endif

namespace kem {

struct Config {
  using Ring = KyberRing;
  static constexpr int lanes = KEMFLOW_LANES;  // coefficients in each cycle

  static_assert(lanes == 2 || lanes == 4 || lanes == 8, "lanes must be 2, 4 or 8");
};

}  // namespace kem
