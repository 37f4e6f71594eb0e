// The one type that describes a build.
#pragma once
#include <type_traits>

#include "kernels/sample_ntt.hpp"

// A flow passes each knob as -DKEMFLOW_<KNOB>. The defaults are the preset `balanced`.
#ifndef KEMFLOW_LANES
#define KEMFLOW_LANES 4
#endif
#ifndef KEMFLOW_SPONGES
#define KEMFLOW_SPONGES 1
#endif
#ifndef KEMFLOW_TRANSFORMS
#define KEMFLOW_TRANSFORMS 2
#endif
#ifndef KEMFLOW_CANDIDATES
#define KEMFLOW_CANDIDATES 6
#endif
#ifndef KEMFLOW_FRUGAL
#define KEMFLOW_FRUGAL 0
#endif
#ifndef KEMFLOW_MAC_RATIO
#define KEMFLOW_MAC_RATIO 1
#endif

namespace kem {

// What a job can choose (FIPS 203 Table 2).
constexpr int kMaxK = 4;
using Etas = Choices<2, 3>;
using CiphertextWidths = Choices<4, 5, 10, 11>;
using EncodedWidths = Choices<1, 4, 5, 10, 11, 12>;

struct Config {
  using Ring = KyberRing;
  static constexpr int lanes = KEMFLOW_LANES;      // coefficients in each cycle
  static constexpr int sponges = KEMFLOW_SPONGES;  // all but the first only sample the matrix
  static constexpr bool shares_transform = KEMFLOW_TRANSFORMS == 1;
  static constexpr int mac_lanes = KEMFLOW_MAC_RATIO * lanes;
  static constexpr bool frugal = KEMFLOW_FRUGAL == 1;
  // Of the FIFOs that the multiplier does not wait for. A depth of one halves the rate, and takes
  // no LUT.
  static constexpr int side_depth = frugal ? 1 : 2;

  using Parser = std::conditional_t<KEMFLOW_CANDIDATES == 2, PairParser<Ring>, WordParser<Ring>>;
  static constexpr int sample_lanes = Parser::kMost == 2 ? lanes : 8;

  static_assert(lanes == 2 || lanes == 4 || lanes == 8, "lanes must be 2, 4 or 8");
  static_assert(!shares_transform || lanes == 2, "a shared transform has two lanes");
};

}  // namespace kem
