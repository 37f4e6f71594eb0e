// What the kernels must compute, from the definitions and with no care for speed.
// It shares no code or table with them.
#pragma once
#include <cstdint>
#include <vector>

namespace reference {

using Poly = std::vector<int>;
using Words = std::vector<uint64_t>;

inline int mod(int64_t x, int q) { return static_cast<int>((x % q + q) % q); }

// The NTT takes f modulo each X^degree - root (FIPS 203 equation 4.12).
struct Transform {
  int q, zeta, layers;

  int root(int index) const {
    int exponent = 1;
    for (int bit = 0; bit < layers; ++bit) exponent += (index >> bit & 1) << (layers - bit);
    int result = 1;
    while (exponent-- > 0) result = mod(int64_t{result} * zeta, q);
    return result;
  }

  Poly of(const Poly& f) const {
    const int n = static_cast<int>(f.size());
    const int degree = n >> layers;
    Poly result(n);
    for (int at = 0; at < n; ++at) {
      const int64_t x = root(at / degree);
      for (int i = n - degree + at % degree; i >= 0; i -= degree) {
        result[at] = mod(result[at] * x + f[i], q);
      }
    }
    return result;
  }
};

constexpr Transform kKyber{3329, 17, 7};

// sum + f g, modulo X^n + 1.
inline Poly multiply_add(const Poly& f, const Poly& g, Poly sum, int q) {
  const size_t n = f.size();
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) {
      const int64_t product = int64_t{f[i]} * g[j];
      sum[(i + j) % n] = mod(sum[(i + j) % n] + (i + j < n ? product : -product), q);
    }
  }
  return sum;
}

inline int compress(int x, int d, int q) { return ((x << (d + 1)) + q) / (2 * q) % (1 << d); }
inline int decompress(int y, int d, int q) { return (2 * y * q + (1 << d)) >> (d + 1); }

inline Words pack(const Poly& values, size_t d) {
  Words words(values.size() * d / 64);
  for (size_t bit = 0; bit < 64 * words.size(); ++bit) {
    words[bit / 64] |= static_cast<uint64_t>(values[bit / d] >> bit % d & 1) << bit % 64;
  }
  return words;
}

inline Poly unpack(const Words& words, size_t d) {
  Poly values(words.size() * 64 / d);
  for (size_t bit = 0; bit < d * values.size(); ++bit) {
    values[bit / d] |= static_cast<int>(words[bit / 64] >> bit % 64 & 1) << bit % d;
  }
  return values;
}

}  // namespace reference
