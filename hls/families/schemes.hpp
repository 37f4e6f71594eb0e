// Every scheme of every family. The host library includes this file, so it needs no HLS header.
#pragma once
#include "../job_format.hpp"

namespace kem {

struct Listing {
  const char* name;
  const char* family;
  int code;  // a multiple of kSchemeCodes for the family, and the low two bits are k - 1
  Parameters set;
};

constexpr Parameters round_3(int k) { return parameters(static_cast<Scheme>(4 + k - 1)); }

constexpr Parameters round_2(int k) {
  Parameters set = round_3(k);
  set.eta1 = 2;
  set.dv = k + 1;
  return set;
}

constexpr Parameters round_1(int k) { return {k, 7 - k, 7 - k, 11, 3, true, 13, 11}; }

// Its k counts the pieces of 256 coefficients in one polynomial.
constexpr Parameters newhope_set(int n, bool cca) {
  return {n / 256, 8, 8, 14, 3, true, 14, 14, n / 256, cca ? kSeedWords : 0, cca};
}

constexpr Listing kListings[] = {
    {"ML-KEM-512", "ml-kem", 1, parameters(Scheme::ml_kem_512)},
    {"ML-KEM-768", "ml-kem", 2, parameters(Scheme::ml_kem_768)},
    {"ML-KEM-1024", "ml-kem", 3, parameters(Scheme::ml_kem_1024)},
    {"Kyber512", "ml-kem", 5, round_3(2)},
    {"Kyber768", "ml-kem", 6, round_3(3)},
    {"Kyber1024", "ml-kem", 7, round_3(4)},
    {"Kyber512-90s", "kyber-90s", 9, round_3(2)},
    {"Kyber768-90s", "kyber-90s", 10, round_3(3)},
    {"Kyber1024-90s", "kyber-90s", 11, round_3(4)},
    {"Kyber512-r2", "kyber-r2", 17, round_2(2)},
    {"Kyber768-r2", "kyber-r2", 18, round_2(3)},
    {"Kyber1024-r2", "kyber-r2", 19, round_2(4)},
    {"Kyber512-90s-r2", "kyber-90s-r2", 25, round_2(2)},
    {"Kyber768-90s-r2", "kyber-90s-r2", 26, round_2(3)},
    {"Kyber1024-90s-r2", "kyber-90s-r2", 27, round_2(4)},
    {"Kyber512-r1", "kyber-r1", 33, round_1(2)},
    {"Kyber768-r1", "kyber-r1", 34, round_1(3)},
    {"Kyber1024-r1", "kyber-r1", 35, round_1(4)},
    {"NewHope512-CPA", "newhope", 41, newhope_set(512, false)},
    {"NewHope1024-CPA", "newhope", 43, newhope_set(1024, false)},
    {"NewHope512-CCA", "newhope", 45, newhope_set(512, true)},
    {"NewHope1024-CCA", "newhope", 47, newhope_set(1024, true)},
};

// The first listing at or after a code, or else the last.
constexpr Listing listing_from(int code) {
  Listing found = kListings[0];
  for (const Listing& listing : kListings) {
    if (found.code < code) found = listing;
  }
  return found;
}

constexpr Header listed_header(Operation operation, int code) {
  return header_for(operation, static_cast<Scheme>(code), listing_from(code).set);
}

// A family with the schemes from FIRST_CODE on, and all else as in Base.
template <int FIRST_CODE, class Base>
struct Listed : Base {
  static constexpr int first_code = FIRST_CODE;

  static constexpr bool has(int code) {
    constexpr unsigned codes = own_codes();
    return code / kSchemeCodes == FIRST_CODE / kSchemeCodes &&
           (codes >> code % kSchemeCodes & 1) != 0;
  }
  // A code that is no scheme never runs, and gets the numbers of the first.
  static constexpr Parameters set(Scheme scheme) {
    const int code = static_cast<int>(scheme);
    return listing_from(has(code) ? code : FIRST_CODE).set;
  }

 private:
  static constexpr unsigned own_codes() {
    unsigned codes = 0;
    for (int i = 0; i < kSchemeCodes; ++i) {
      if (listing_from(FIRST_CODE + i).code == FIRST_CODE + i) codes |= 1U << i;
    }
    return codes;
  }
};

}  // namespace kem
