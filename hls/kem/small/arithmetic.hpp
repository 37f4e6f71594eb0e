// Does all arithmetic on L butterflies, a pass at a time: the NTT and its inverse in place, the
// products, and the compression. walk.hpp says which words a firing takes. It goes left to right:
//
//   banks, decoder, matrix -> choose x, y and w -> butterflies -> banks, encoder
//
// A pair of butterflies multiplies a pair of coefficients in two turns (Karatsuba; Xing & Li,
// equations 10 and 11). For c + a b modulo X^2 - gamma:
//
//            even butterfly                  odd butterfly
//   first    c0 + a0 b0                      c1 - a1 b1, and then less a0 b0
//   second   that + gamma (a1 b1)            that + (a0 + a1) (b0 + b1)
#pragma once
#include "../../kernels/policies/memory.hpp"
#include "../../kernels/stream/regroup.hpp"
#include "../workers/streams.hpp"
#include "butterfly.hpp"
#include "walk.hpp"

namespace kem {
namespace small {

// Every known factor, in a quarter for each kind of pass.
template <class Ring>
struct Factors {
  static constexpr int kQuarter = Ring::n / 2;
  uint16_t words[4 * kQuarter];

  static constexpr unsigned place(PassKind kind, unsigned i) {
    return static_cast<unsigned>(kind) * kQuarter + i % kQuarter;
  }
  constexpr Factors() : words{} {
    for (int i = 0; i < kQuarter; ++i) {
      const int d = i % 16;
      words[place(PassKind::forward, i)] = Ring::zeta(i);
      words[place(PassKind::inverse, i)] = Ring::power(2 * Ring::zeta(i), Ring::q - 2);
      words[place(PassKind::multiply, i)] = Ring::gamma(i);
      words[place(PassKind::exports, i)] = d < Ring::bits ? 1 << d : 1;
    }
  }
};

template <class Config>
struct Arithmetic {
  using Ring = typename Config::Ring;
  using Mod = Modular<Ring>;
  static constexpr int L = Config::lanes;
  using Walk = small::Walk<Ring, L>;
  using Visit = small::Visit<Walk::kWords>;
  using Word = Beat<Ring, L>;
  using Beats = BeatsOf<Config>;

  // What a pair's first turn leaves for its second.
  struct Pending {
    Coeff<Ring> even_x, even_y, odd_x, odd_y, odd_w;
  };
  using Pendings = Lanes<Pending, L / 2>;
  static constexpr int kPendingWords = 16;

  // For a layer with len < L, swaps lanes so that each butterfly's two lie in the same lane of x
  // and of y. Doing it again undoes it.
  static void exchange(const Walk& walk, Word& x, Word& y) {
#pragma HLS inline
    const Word old_x = x;
    const Word old_y = y;
    for (int len = Ring::degree; len < L; len *= 2) {
      if (!walk.transforms() || (walk.len & len) == 0) continue;
      for (int i = 0; i < L; ++i) {
        if ((i & len) != 0) continue;
        x.lane[i + len] = old_y.lane[i];
        y.lane[i] = old_x.lane[i + len];
      }
    }
  }

  // That of the butterflies in `lane` and the next.
  static Coeff<Ring> factor(const Walk& walk, const Visit& visit, int lane) {
#pragma HLS inline
    const unsigned first = visit.x_index.to_uint() * L;
    unsigned i = walk.pass.kind == PassKind::multiply ? (first + lane) / 2 : walk.pass.d;
    unsigned group = 0;  // Algorithm 9's i
    for (int len = Ring::degree; len < Ring::n; len *= 2) {
      const unsigned j = first + lane + (len < L && (lane & len) != 0 ? L - len : 0);
      if ((walk.len & len) != 0) group |= (Ring::n + j) / (2 * len);
    }
    if (walk.transforms()) i = group;
    return Rom<Factors<Ring>>::at(Factors<Ring>::place(walk.pass.kind, i));
  }
};

template <class Config>
void arithmetic(hls::stream<Pass>& passes, BeatsOf<Config>& low, BeatsOf<Config>& high,
                Samples<Config>& matrix, hls::stream<CodecStep>& encoder_steps,
                BeatsOf<Config>& to_encoder) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Self = Arithmetic<Config>;
  using Ring = typename Config::Ring;
  using Walk = typename Self::Walk;
  using Word = typename Self::Word;
  using Mod = Modular<Ring>;
  constexpr int L = Config::lanes;
  struct Even;
  struct Odd;
  auto& even_bank = Ram<Word, kSlots * Walk::kWords / 2, Config::ntt_ram, Even>::contents();
  auto& odd_bank = Ram<Word, kSlots * Walk::kWords / 2, Config::ntt_ram, Odd>::contents();
  auto& pendings =
      Ram<typename Self::Pendings, Self::kPendingWords, Storage::lutram, Self>::contents();
  static Walk walk;
  static Slicer<Coeff<Ring>, Config::sample_lanes, L> matrix_reader;
#pragma HLS dependence variable=even_bank type=inter direction=RAW dependent=true distance=Walk::kDistance
#pragma HLS dependence variable=odd_bank type=inter direction=RAW dependent=true distance=Walk::kDistance
#pragma HLS dependence variable=pendings type=inter direction=RAW dependent=true distance=Walk::kLead
#pragma HLS reset variable=walk
#pragma HLS reset variable=matrix_reader
  if (!walk.busy) {
    const Pass next = passes.read();
    if (next.d != 0) encoder_steps.write({1, next.d});
    return walk.start(next);
  }

  const Pass pass = walk.pass;
  const auto visit = walk.visit();
  const bool works = !visit.idles;
  const bool multiplies = pass.kind == PassKind::multiply;
  const bool first_turn = multiplies && !visit.is_second_turn;
  const bool exports = pass.kind == PassKind::exports;
  const Mode mode{pass.kind == PassKind::inverse, exports, exports && pass.d != Ring::bits};

  // The banks.
  const bool y_bank = visit.y_bank();
  const bool loads_y = works && !walk.is_first_layer() && !visit.is_second_turn;
  const bool starts_from_zero = multiplies && visit.is_first_column && pass.d == 0;
  const bool loads_x = loads_y && !exports && !starts_from_zero;
  Word from_even = Word::zero();
  Word from_odd = Word::zero();
  if (y_bank ? loads_x : loads_y) from_even = even_bank[visit.address_in(false)];
  if (y_bank ? loads_y : loads_x) from_odd = odd_bank[visit.address_in(true)];
  Word x = y_bank ? from_even : from_odd;
  Word y = y_bank ? from_odd : from_even;

  // The streams.
  const bool takes_halves = works && walk.is_first_layer();
  Word w = Word::zero();
  if (takes_halves || mode.compresses) x = low.read();
  if (takes_halves || (first_turn && pass.of_key)) w = high.read();
  if (takes_halves) y = w;
  if (first_turn && !pass.of_key) w = matrix_reader.read(matrix);
  Self::exchange(walk, x, y);

  const unsigned pending_at = visit.x_index.to_uint() % Self::kPendingWords;
  typename Self::Pendings pending;
  for (int i = 0; i < L / 2; ++i) pending.lane[i] = {0, 0, 0, 0, 0};
  if (visit.is_second_turn) pending = pendings[pending_at];

  Word sums = Word::zero();
  Word differences = Word::zero();
  for (int i = 0; i < L; i += 2) {
    typename Self::Pending& pair = pending.lane[i / 2];
    if (!first_turn) w.lane[i] = w.lane[i + 1] = Self::factor(walk, visit, i);
    if (visit.is_second_turn) {
      x.lane[i] = pair.even_x;
      y.lane[i] = pair.even_y;
      x.lane[i + 1] = pair.odd_x;
      y.lane[i + 1] = pair.odd_y;
      w.lane[i + 1] = pair.odd_w;
    }
    const auto even = butterfly<Ring, Config>(mode, x.lane[i], y.lane[i], w.lane[i]);
    const auto odd = butterfly<Ring, Config>(mode, x.lane[i + 1], y.lane[i + 1], w.lane[i + 1]);
    pair = {even.sum, odd.product, Mod::subtract(odd.difference, even.product),
            Mod::add(y.lane[i], y.lane[i + 1]), Mod::add(w.lane[i], w.lane[i + 1])};
    sums.lane[i] = even.sum;
    sums.lane[i + 1] = odd.sum;
    differences.lane[i] = even.difference;
    differences.lane[i + 1] = odd.difference;
  }
  if (first_turn) pendings[pending_at] = pending;

  const bool ends_row = visit.is_second_turn && visit.is_last_column;
  if (exports || (ends_row && pass.d != 0)) to_encoder.write(sums);

  Self::exchange(walk, sums, differences);
  const bool stores_y = works && walk.transforms();
  const bool stores_x = stores_y || visit.is_second_turn;
  if (y_bank ? stores_x : stores_y) even_bank[visit.address_in(false)] = y_bank ? sums : differences;
  if (y_bank ? stores_y : stores_x) odd_bank[visit.address_in(true)] = y_bank ? differences : sums;
  walk.advance();
}

}  // namespace small
}  // namespace kem
