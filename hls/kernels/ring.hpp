// Ring descriptions, and the number theory that builds their tables at compile time.
#pragma once
#include <cstdint>

namespace kem {

// The bits that hold every value up to `most`; at least one.
constexpr int bits_for(uint64_t most) { return most < 2 ? 1 : 1 + bits_for(most / 2); }

constexpr uint64_t power_of_two(int exponent) { return uint64_t{1} << exponent; }

// Each of Newton's steps doubles the bits that are right, from three.
constexpr uint64_t inverse_modulo_power_of_two(uint64_t odd, int exponent) {
  uint64_t inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse % power_of_two(exponent);
}

constexpr int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }

// Z_Q[X] / (X^N + 1). Its NTT has LAYERS layers, and ZETA has order 2^(LAYERS + 1).
template <int N, int Q, int ZETA, int LAYERS>
struct Ring {
  static constexpr int n = N;
  static constexpr int q = Q;
  static constexpr int layers = LAYERS;
  static constexpr int degree = N >> LAYERS;  // of the factors that the NTT ends in
  static constexpr int bits = bits_for(Q - 1);

  static constexpr int multiply(int a, int b) { return static_cast<int>(int64_t{a} * b % Q); }

  static constexpr int power(int base, int exponent) {
    int result = 1;
    for (; exponent != 0; exponent /= 2, base = multiply(base, base)) {
      if (exponent % 2 != 0) result = multiply(result, base);
    }
    return result;
  }

  static constexpr int bit_reverse(int i) {
    int reversed = 0;
    for (int bit = 0; bit < LAYERS; ++bit) reversed = 2 * reversed + (i >> bit & 1);
    return reversed;
  }

  // The two tables of FIPS 203 Appendix A.
  static constexpr int zeta(int i) { return power(ZETA, bit_reverse(i)); }
  static constexpr int gamma(int i) { return power(ZETA, 2 * bit_reverse(i) + 1); }

  static_assert(power(ZETA, 1 << LAYERS) == Q - 1, "ZETA must have order 2^(LAYERS + 1)");
};

// N coefficients of a ring, for the kernels that take each by itself.
template <class Whole, int N>
struct Piece : Whole {
  static constexpr int n = N;
};

using KyberRing = Ring<256, 3329, 17, 7>;

}  // namespace kem
