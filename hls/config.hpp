// The one type that describes a build.
#pragma once
#include "kernels/types.hpp"

// A flow passes each knob as -DKEMFLOW_<KNOB>. The defaults are the preset `balanced`.
#ifndef KEMFLOW_LANES
#define KEMFLOW_LANES 4
#endif

namespace kem {

// What a job can choose (FIPS 203 Table 2).
constexpr int kMaxK = 4;
using Etas = Choices<2, 3>;
using CiphertextWidths = Choices<4, 5, 10, 11>;
using EncodedWidths = Choices<1, 4, 5, 10, 11, 12>;

struct Config {
  using Ring = KyberRing;
  static constexpr int lanes = KEMFLOW_LANES;  // coefficients in each cycle

  static_assert(lanes == 2 || lanes == 4 || lanes == 8, "lanes must be 2, 4 or 8");
};

}  // namespace kem
