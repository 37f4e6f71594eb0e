// What the network needs to know of ML-KEM and round-3 Kyber: their numbers, their schedule, and
// the parts that do their work.
#pragma once
#include <type_traits>

#include "groups/encoder.hpp"
#include "groups/hashing.hpp"
#include "groups/multiplier.hpp"
#include "groups/transforms.hpp"
#include "program/algorithms.hpp"

namespace kem {

struct MlKem {
  static constexpr int first_code = 0;
  static constexpr bool has(int code) { return is_scheme(code); }
  static constexpr Parameters set(Scheme scheme) { return parameters(scheme); }
  using Schedule = KyberSchedule<>;

  // What a job can choose (FIPS 203 Table 2).
  using Ring = KyberRing;
  using Etas = Choices<2, 3>;
  using CiphertextWidths = Choices<4, 5, 10, 11>;
  using EncodedWidths = Choices<1, 4, 5, 10, 11, 12>;
  static constexpr int message_one = (Ring::q + 1) / 2;  // Decompress_1(1)

  // The matrix: what one XOF stream gives, and how many words are enough 99 % of the time.
  using Grid = SquareGrid;
  using Entry = Ring;
  static constexpr int entry_words = 3 * kMaxRate;
  template <int CANDIDATES>
  using ParserOf =
      std::conditional_t<CANDIDATES == 6, WordParser<Ring>, PairParser<Ring, CANDIDATES / 2>>;

  // What the schedule asks of the network.
  static constexpr int longest_hashed = 256;  // words in one step
  static constexpr int early_products = 0;    // that must wait for their addends, out of the way

  template <class Config>
  using SymmetricOf = Sponge<Config>;
  template <class Config>
  using TransformsOf = Transforms<Config>;
  template <class Config>
  using MultiplierOf = Multiplier<Config>;
  template <class Config>
  using EncoderOf = Encoder<Config>;
};

}  // namespace kem
