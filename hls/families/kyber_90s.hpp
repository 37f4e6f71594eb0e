// Kyber-90s: round 3 or round 2, on AES-256-CTR and SHA-2. Its KDF is H.
#pragma once
#include "kyber_r2.hpp"
#include "symmetric_90s.hpp"

namespace kem {

template <class Base>
struct Nineties : Base {
  using Schedule = KyberSchedule<TransformedKey, H.hash>;

  template <class Config>
  using SymmetricOf = Symmetric90s<Config>;
};

struct Kyber90s : Listed<8, Nineties<MlKem>> {};

struct Kyber90sRound2 : Listed<24, Nineties<KyberRound2>> {
  static constexpr int entry_words = 70;  // a key stream has no blocks to fill; 280 candidates
};

}  // namespace kem
