// Multiply-accumulate that keeps b1 gamma beside the vector (Huang et al.).
//
// That saves hardware only if no multiplier is set aside for it. So a new vector is loaded before
// its first row, while the multipliers are free, and a pair of coefficients takes three, not four.
#pragma once
#include "mac_step.hpp"

namespace kem {

template <class Ring, int L, int MAX_K, class Id, class Policy>
struct AsymmetricMac {
  static_assert(Ring::degree == 2, "the NTT must end in pairs");
  using Beats = hls::stream<Beat<Ring, L>>;
  using Kept = Beat<Ring, L + L / 2>;  // b, and then each b1 gamma
  using Case = BaseCase<Ring, Policy>;
  static constexpr int kBeats = Ring::n / L;

  static void fire(hls::stream<MacStep>& steps, Beats& vector, Beats& row, Beats& out) {
#pragma HLS inline
    static constexpr Twiddles<Ring, Policy, GammaPowers<Ring>, PlainFactor<Ring>> gammas{};
    static Cursor<MacStep, kBeats, MAX_K> cursor;
    auto& kept = KeptVector<Kept, MAX_K * kBeats, AsymmetricMac, Policy>::contents();
    auto& sums = Ram<Beat<Ring, L>, kBeats, Storage::lutram, AsymmetricMac>::contents();
#pragma HLS reset variable=cursor
#pragma HLS dependence variable=kept type=inter direction=RAW dependent=true distance=kBeats
#pragma HLS dependence variable=sums type=inter direction=RAW dependent=true distance=kBeats
    if (!cursor.busy) return cursor.load(steps);

    const unsigned turn = cursor.turn;
    const unsigned time = turn % kBeats;
    const bool loads = cursor.step.new_vector;
    auto a = Beat<Ring, L>::zero();
    auto b = Kept::zero();
    auto c = Beat<Ring, L>::zero();
    if (loads) {
      // With b = (0, 0) and gamma as its twisted half, the even result is a1 gamma.
      a = vector.read();
      for (int i = 0; i < L / 2; ++i) b.lane[L + i] = gammas.at(time * L / 2 + i);
    } else {
      a = row.read();
      b = kept[turn];
      if (turn >= kBeats) c = sums[time];
    }

    auto fresh = Kept::zero();
    for (int i = 0; i < L; i += 2) {
      const Pair<Ring> x = pair_at<Ring>(a, i);
      const Pair<Ring> y = pair_at<Ring>(b, i);
      set_pair(c, i,
               Case::toeplitz(Case::shared_product(x, y), x, y, {b.lane[L + i / 2]},
                              pair_at<Ring>(c, i)));
      set_pair(fresh, i, x);
      fresh.lane[L + i / 2] = c.lane[i];
    }
    sums[time] = c;
    if (loads) {
      kept[turn] = fresh;
    } else if (turn / kBeats == cursor.final_turn / kBeats) {
      out.write(c);
    }

    if (loads && cursor.at_end() && !cursor.step.no_row) {  // again, for the row
      cursor.step.new_vector = false;
      cursor.turn = 0;
    } else {
      cursor.advance();
    }
  }
};

}  // namespace kem
