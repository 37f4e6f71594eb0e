// The known factors of the small network's L butterflies, in one table.
#pragma once
#include "../../kernels/policies/rom.hpp"
#include "steps.hpp"

namespace kem {
namespace small {

// The table has a quarter for each kind of pass. A row is the factors of one firing, one for each
// pair of butterflies. Its index is the first pair's: i of FIPS 203 Algorithms 9 to 11, or d.
template <class Ring, int L>
struct Factors {
  static constexpr int kQuarter = Ring::n / 2;
  struct Row {
    uint16_t of_pair[L / 2];
  };
  Row words[4 * kQuarter];

  constexpr Factors() : words{} {
    for (int i = 0; i < kQuarter; ++i) {
      for (int pair = 0; pair < L / 2; ++pair) {
        const int zeta = Ring::zeta(group_of(pair, i));
        const int d = i % 16;
        words[place(PassKind::forward, i)].of_pair[pair] = zeta;
        words[place(PassKind::inverse, i)].of_pair[pair] = Ring::power(2 * zeta, Ring::q - 2);
        words[place(PassKind::multiply, i)].of_pair[pair] = Ring::gamma(i - i % (L / 2) + pair);
        words[place(PassKind::exports, i)].of_pair[pair] = d < Ring::bits ? 1 << d : 1;
      }
    }
  }

  // With more than one pair, the table takes more LUTs than a block RAM is worth.
  static Row at(PassKind kind, unsigned i) {
#pragma HLS inline
    return Rom<Factors, /*IN_BLOCK_RAM=*/(L > 2)>::at(place(kind, i));
  }

 private:
  static constexpr unsigned place(PassKind kind, unsigned i) {
#pragma HLS inline
    return static_cast<unsigned>(kind) * kQuarter + i % kQuarter;
  }

  // A layer with len < L has several groups in a firing, which exchange() deals to the lanes.
  static constexpr int group_of(int pair, int first) {
    const int len = kQuarter >> (bits_for(first) - 1);
    const int lane = 2 * pair;
    if (len >= L) return first;
    return first - first % (L / len) + (lane + ((lane & len) != 0 ? L - len : 0)) / (2 * len);
  }
};

}  // namespace small
}  // namespace kem
