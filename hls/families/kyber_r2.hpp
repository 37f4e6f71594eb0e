// Kyber of round 2: round 3, but for eta = 2, dv = 3 at 512, and 16-bit candidates for the matrix.
#pragma once
#include "../kem/ml_kem.hpp"
#include "../kernels/sample_ntt/half_word_parser.hpp"
#include "schemes.hpp"

namespace kem {

struct KyberRound2 : Listed<16, MlKem> {
  using Etas = Choices<2>;
  using CiphertextWidths = Choices<3, 4, 5, 10, 11>;
  using EncodedWidths = Choices<1, 3, 4, 5, 10, 11, 12>;

  static constexpr int entry_words = 4 * kMaxRate;  // three blocks have only 252 candidates
  template <int CANDIDATES>
  using ParserOf = HalfWordParser<Ring, 16>;
};

}  // namespace kem
