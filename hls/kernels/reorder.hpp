// Between natural order and the paired order that the NTT's widest butterflies need.
// In paired order, beat t holds L / 2 coefficients from t L / 2, then the L / 2 that lie n / 2 on.
#pragma once
#include "regroup.hpp"
#include "types.hpp"

namespace kem {

template <class Ring, int L, class Id>
struct Reorder {
  using Beats = hls::stream<Beat<Ring, L>>;
  using Half = Beat<Ring, L / 2>;
  static constexpr int kBeats = Ring::n / L;

  // Natural order in; the polynomial's halves out.
  static void deal(Beats& in, Beats& low, Beats& high) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static UpTo<kBeats - 1> time = 0;
#pragma HLS reset variable=time
    const Beat<Ring, L> beat = in.read();
    if (time < kBeats / 2) {
      low.write(beat);
    } else {
      high.write(beat);
    }
    ++time;
  }

  // Halves in; paired order out.
  static void zip(Beats& low, Beats& high, Beats& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Slicer<Coeff<Ring>, L, L / 2> from_low;
    static Slicer<Coeff<Ring>, L, L / 2> from_high;
#pragma HLS reset variable=from_low
#pragma HLS reset variable=from_high
    const Half x = from_low.read(low);
    const Half y = from_high.read(high);
    auto beat = Beat<Ring, L>::zero();
    for (int i = 0; i < L / 2; ++i) {
      beat.lane[i] = x.lane[i];
      beat.lane[L / 2 + i] = y.lane[i];
    }
    out.write(beat);
  }

  // Paired order in; halves out.
  static void unzip(Beats& in, Beats& low, Beats& high) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Joiner<Coeff<Ring>, L, L / 2> to_low;
    static Joiner<Coeff<Ring>, L, L / 2> to_high;
#pragma HLS reset variable=to_low
#pragma HLS reset variable=to_high
    const Beat<Ring, L> beat = in.read();
    auto x = Half::zero();
    auto y = Half::zero();
    for (int i = 0; i < L / 2; ++i) {
      x.lane[i] = beat.lane[i];
      y.lane[i] = beat.lane[L / 2 + i];
    }
    to_low.write(low, x);
    to_high.write(high, y);
  }

  // Halves in; natural order out.
  static void chain(Beats& low, Beats& high, Beats& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static UpTo<kBeats - 1> time = 0;
#pragma HLS reset variable=time
    const Beat<Ring, L> beat = time < kBeats / 2 ? low.read() : high.read();
    out.write(beat);
    ++time;
  }
};

}  // namespace kem
