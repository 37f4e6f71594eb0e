// Point-wise multiply-accumulate: a row of a matrix times a vector, in the NTT domain
// (FIPS 203 Algorithms 11 and 12).
#pragma once
#include "cursor.hpp"
#include "modular.hpp"
#include "rom.hpp"

namespace kem {

struct MacStep {
  uint8_t count;    // polynomials in the row
  bool new_vector;  // take the vector from its stream, and keep it for the next rows
  bool no_row;      // only do that
};

template <class Ring>
constexpr uint64_t largest_base_case_sum() {
  constexpr uint64_t top = Ring::q - 1;
  return 2 * top * top + top * top + top;  // the shared product, the other, and c
}

// c + a b modulo X^2 - gamma. Both coefficients share one product, which leaves three in all:
//
//     a0 b0 + a1 b1 gamma = (a0 + a1) b0 + a1 (b1 gamma - b0)
//     a0 b1 + a1 b0       = (a0 + a1) b0 + a0 (b1 - b0)
template <class Ring>
Beat<Ring, 2> base_case_multiply_add(Beat<Ring, 2> a, Beat<Ring, 2> b,
                                     typename Modular<Ring>::Factor gamma, Beat<Ring, 2> c) {
#pragma HLS inline
  using Mod = Modular<Ring>;
  constexpr uint64_t most = largest_base_case_sum<Ring>();
  const auto shared = (a.lane[0] + a.lane[1]) * b.lane[0];
  const Coeff<Ring> twisted = Mod::multiply(b.lane[1], gamma);
  const auto even = a.lane[1] * Mod::subtract(twisted, b.lane[0]) + (shared + c.lane[0]);
  const auto odd = a.lane[0] * Mod::subtract(b.lane[1], b.lane[0]) + (shared + c.lane[1]);
  return {{Mod::template reduce<most>(even), Mod::template reduce<most>(odd)}};
}

template <class Ring>
struct Gammas {
  uint32_t words[Ring::n / 2];
  constexpr Gammas() : words{} {
    for (int i = 0; i < Ring::n / 2; ++i) words[i] = Modular<Ring>::factor(Ring::gamma(i));
  }
};

// For each step, reads `count` polynomials of `row` and writes their dot product with the vector.
template <class Ring, int L, int MAX_K, class Id = void, bool GAMMAS_IN_BLOCK_RAM = false>
void multiply_accumulate(hls::stream<MacStep>& steps, hls::stream<Beat<Ring, L>>& vector,
                         hls::stream<Beat<Ring, L>>& row, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static_assert(Ring::n >> Ring::layers == 2, "the NTT must end in pairs");
  constexpr int beats = Ring::n / L;
  static Cursor<MacStep, beats, MAX_K> cursor;
  static Beat<Ring, L> kept_vector[MAX_K * beats];
  static Beat<Ring, L> sums[beats];
#pragma HLS reset variable=cursor
#pragma HLS reset variable=kept_vector off
#pragma HLS reset variable=sums off
#pragma HLS aggregate variable=kept_vector compact=bit
#pragma HLS aggregate variable=sums compact=bit
#pragma HLS bind_storage variable=kept_vector type=ram_s2p impl=bram
#pragma HLS bind_storage variable=sums type=ram_s2p impl=lutram
#pragma HLS dependence variable=sums type=inter direction=RAW dependent=true distance=beats
  if (!cursor.busy) return cursor.load(steps);

  const unsigned turn = cursor.turn;
  const unsigned time = turn % beats;
  const bool first_column = turn < beats;
  const bool last_column = turn / beats == cursor.final_turn / beats;

  auto a = Beat<Ring, L>::zero();
  if (!cursor.step.no_row) a = row.read();
  auto b = Beat<Ring, L>::zero();
  if (cursor.step.new_vector) {
    b = vector.read();
    kept_vector[turn] = b;
  } else {
    b = kept_vector[turn];
  }
  auto c = Beat<Ring, L>::zero();
  if (!first_column) c = sums[time];

  for (int i = 0; i < L; i += 2) {
    const Beat<Ring, 2> pair =
        base_case_multiply_add<Ring>({{a.lane[i], a.lane[i + 1]}}, {{b.lane[i], b.lane[i + 1]}},
                                     Rom<Gammas<Ring>, GAMMAS_IN_BLOCK_RAM>::at((time * L + i) / 2),
                                     {{c.lane[i], c.lane[i + 1]}});
    c.lane[i] = pair.lane[0];
    c.lane[i + 1] = pair.lane[1];
  }
  sums[time] = c;
  if (last_column && !cursor.step.no_row) out.write(c);
  cursor.advance();
}

}  // namespace kem
