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
#include "../../kernels/mac/mac_step.hpp"
#include "../../kernels/stream/regroup.hpp"
#include "../workers/streams.hpp"
#include "butterfly.hpp"
#include "factors.hpp"
#include "walk.hpp"

namespace kem {
namespace small {

template <class Config>
struct Arithmetic {
  using Ring = typename Config::Ring;
  static constexpr int L = Config::lanes;
  using Walk = small::Walk<Ring, L>;
  using Visit = small::Visit<Walk::kWords>;
  using Word = Beat<Ring, L>;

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

  static Word known_factors(const Walk& walk, const Visit& visit) {
#pragma HLS inline
    const unsigned j = visit.x_index.to_uint() * L;  // the first coefficient
    unsigned group = 0;
    for (int len = Ring::degree; len < Ring::n; len *= 2) {
      group |= (walk.len & len) != 0 ? (Ring::n + j) / (2 * len) : 0;
    }
    const unsigned i = walk.pass.kind == PassKind::multiply ? j / 2 : walk.pass.d;
    const auto row = Factors<Ring, L>::at(walk.pass.kind, walk.transforms() ? group : i);
    Word factors = Word::zero();
    for (int lane = 0; lane < L; ++lane) factors.lane[lane] = row.of_pair[lane / 2];
    return factors;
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
  const bool compresses = exports && pass.d != Ring::bits;
  const bool starts_row = first_turn && visit.is_first_column && pass.d == 0;
  const Mode mode{pass.kind == PassKind::inverse, exports || starts_row, compresses};

  // The operands come from the banks, unless something below replaces them.
  const bool y_bank = visit.y_bank();
  const unsigned even_at = visit.address_in(false);
  const unsigned odd_at = visit.address_in(true);
  const Word from_even = even_bank[even_at];
  const Word from_odd = odd_bank[odd_at];
  Word x = y_bank ? from_even : from_odd;
  Word y = y_bank ? from_odd : from_even;
  Word w = Self::known_factors(walk, visit);

  const unsigned pending_at = visit.x_index.to_uint() % Self::kPendingWords;
  typename Self::Pendings pending;
  if (visit.is_second_turn) {
    pending = pendings[pending_at];
    for (int i = 0; i < L; i += 2) {
      const typename Self::Pending pair = pending.lane[i / 2];
      set_pair<Ring>(x, i, {{pair.even_x}, {pair.odd_x}});
      set_pair<Ring>(y, i, {{pair.even_y}, {pair.odd_y}});
      w.lane[i + 1] = pair.odd_w;
    }
  }
  const bool takes_halves = works && walk.is_first_layer();
  if (takes_halves || compresses) x = low.read();
  if (takes_halves || (first_turn && pass.of_key)) {
    const Word word = high.read();
    if (takes_halves) y = word;
    if (first_turn) w = word;
  }
  if (first_turn && !pass.of_key) w = matrix_reader.read(matrix);
  Self::exchange(walk, x, y);

  Word sums = Word::zero();
  Word differences = Word::zero();
  for (int i = 0; i < L; i += 2) {
    const auto even = butterfly<Ring, Config>(mode, x.lane[i], y.lane[i], w.lane[i]);
    const auto odd = butterfly<Ring, Config>(mode, x.lane[i + 1], y.lane[i + 1], w.lane[i + 1]);
    pending.lane[i / 2] = {even.sum, odd.product, Mod::subtract(odd.difference, even.product),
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
  if (y_bank ? stores_x : stores_y) even_bank[even_at] = y_bank ? sums : differences;
  if (y_bank ? stores_y : stores_x) odd_bank[odd_at] = y_bank ? differences : sums;
  walk.advance();
}

}  // namespace small
}  // namespace kem
