// NewHope, as its authors left it in March 2020: q = 12289, and n = 512 or 1024.
//
// Only the NTT and the decoding of the message see a whole polynomial. To every other worker it is
// k = 2 or 4 pieces of 256 coefficients, so that n can change from job to job.
#pragma once
#include "../kem/ml_kem.hpp"
#include "../kernels/sample_ntt/half_word_parser.hpp"
#include "newhope/message.hpp"
#include "newhope/schedule.hpp"
#include "newhope/symmetric.hpp"
#include "newhope/transforms.hpp"
#include "schemes.hpp"

namespace kem {

struct NewHope : Listed<40, MlKem> {
  using Schedule = newhope::Schedule;

  using Ring = Piece<newhope::LargeRing, 256>;
  using Etas = Choices<8>;
  using CiphertextWidths = Choices<3, 14>;
  using EncodedWidths = Choices<1, 3, 14>;
  static constexpr int message_one = Ring::q / 2;

  using Grid = newhope::Grid;
  using Entry = Piece<Ring, Ring::n / newhope::kStreamsInPiece>;
  static constexpr int entry_words = kMaxRate;
  template <int CANDIDATES>
  using ParserOf = HalfWordParser<Entry, 16>;

  static constexpr int longest_hashed = kJobWords;
  static constexpr int early_products = kMaxK;  // e follows the whole of s or y through the NTT

  template <class Config>
  using SymmetricOf = newhope::Symmetric<Config>;
  template <class Config>
  using TransformsOf = newhope::Transforms<Config>;
  template <class Config>
  using EncoderOf = newhope::MessageEncoder<Config>;
};

}  // namespace kem
