// Between natural order and the paired order that the NTT's widest butterflies need.
// In paired order, beat t holds L / 2 coefficients from t L / 2, then the L / 2 that lie n / 2 on.
#pragma once
#include "../stream/regroup.hpp"
#include "../types.hpp"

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

  // Words beyond a FIFO's need let polynomials follow with no gap. They are free while it fits the
  // 32 words of a LUT.
  static constexpr int kHalfDepth = kBeats / 2 + (kBeats / 2 < 32 ? 4 : 0);
  static constexpr int kQuarterDepth = kBeats / 4 + (kBeats / 4 < 32 ? 4 : 0);

  static void to_paired(Beats& in, Beats& out) {
#pragma HLS inline
    hls_thread_local Beats ntt_low;
    hls_thread_local Beats ntt_high;
#pragma HLS stream variable=ntt_low depth=kHalfDepth
#pragma HLS stream variable=ntt_high depth=kQuarterDepth
#pragma HLS bind_storage variable=ntt_low type=fifo impl=lutram
#pragma HLS bind_storage variable=ntt_high type=fifo impl=lutram
    hls_thread_local hls::task ntt_deal(deal, in, ntt_low, ntt_high);
    hls_thread_local hls::task ntt_zip(zip, ntt_low, ntt_high, out);
  }

  static void to_natural(Beats& in, Beats& out) {
#pragma HLS inline
    hls_thread_local Beats intt_low;
    hls_thread_local Beats intt_high;
#pragma HLS stream variable=intt_low depth=kQuarterDepth
#pragma HLS stream variable=intt_high depth=kHalfDepth
#pragma HLS bind_storage variable=intt_low type=fifo impl=lutram
#pragma HLS bind_storage variable=intt_high type=fifo impl=lutram
    hls_thread_local hls::task intt_unzip(unzip, in, intt_low, intt_high);
    hls_thread_local hls::task intt_chain(chain, intt_low, intt_high, out);
  }
};

}  // namespace kem
