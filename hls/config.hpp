// The one type that describes a build.
#pragma once
#include <algorithm>

#include "families/families.hpp"
#include "knobs.hpp"

namespace kem {

// A family, as kem/ml_kem.hpp describes one, and the knobs.
template <class Family>
struct Build : Family {
  static constexpr int lanes = KEMFLOW_LANES;      // coefficients in each cycle
  static constexpr int sponges = KEMFLOW_SPONGES;  // all but the first only sample the matrix
  static constexpr bool shares_transform = KEMFLOW_TRANSFORMS == 1;
  static constexpr int mac_lanes = KEMFLOW_MAC_RATIO * lanes;
  static constexpr bool frugal = KEMFLOW_FRUGAL == 1;
  static constexpr Ntt ntt = Ntt::KEMFLOW_NTT;

  static constexpr int matrix_depth = KEMFLOW_MATRIX_DEPTH;
  static constexpr int fifo_depth = KEMFLOW_FIFO_DEPTH;
  // Of the FIFOs that the multiplier does not wait for. A depth of one halves the rate, and takes
  // no LUT.
  static constexpr int side_depth = frugal ? 1 : fifo_depth;

  // The kernels' policy.
  static constexpr Reduction reduction = Reduction::KEMFLOW_REDUCTION;
  static constexpr Sums ntt_sums = Sums::KEMFLOW_NTT_SUMS;
  static constexpr Sums mac_sums = Sums::KEMFLOW_MAC_SUMS;
  static constexpr Pointwise pointwise = Pointwise::KEMFLOW_POINTWISE;
  static constexpr TwiddleSource twiddles = TwiddleSource::KEMFLOW_TWIDDLES;
  static constexpr int butterflies = KEMFLOW_BUTTERFLIES;
  static constexpr int merged_layers = KEMFLOW_MERGED_LAYERS;
  static constexpr int keccak_rounds = KEMFLOW_KECCAK_ROUNDS;
  static constexpr Binding multiplier = Binding::KEMFLOW_MULTIPLIER;
  static constexpr Storage ntt_ram = Storage::KEMFLOW_NTT_RAM;
  static constexpr Storage vector_ram = Storage::KEMFLOW_VECTOR_RAM;
  static constexpr int vector_banks = KEMFLOW_VECTOR_BANKS;
  static constexpr int delay_registers = KEMFLOW_DELAY_REGISTERS;

  static constexpr int candidates = KEMFLOW_CANDIDATES;
  using Parser = typename Family::template ParserOf<candidates>;
  static constexpr int sample_lanes = std::max(lanes, 1 << bits_for(Parser::kMost - 1));

  static_assert(lanes == 2 || lanes == 4 || lanes == 8, "lanes must be 2, 4 or 8");
  static_assert(!shares_transform || ntt == Ntt::inplace || lanes == 2,
                "a shared pipeline has two lanes");
};

using Config = Build<family::KEMFLOW_FAMILY>;

}  // namespace kem
