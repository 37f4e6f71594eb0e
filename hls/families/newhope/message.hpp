// NewHope's message decoding. A bit is sent once in each piece, and the pieces vote on it.
#pragma once
#include "../../kem/ml_kem.hpp"

namespace kem {
namespace newhope {

template <class Config>
struct MessageEncoder {
  using Ring = typename Config::Ring;
  using Beats = BeatsOf<Config>;
  static constexpr int L = Config::lanes;
  static constexpr int kBeats = Ring::n / L;
  static constexpr int kOne = Config::message_one;
  using Distances = Lanes<UpTo<uint64_t{kMaxK} * kOne>, L>;

  // |w - q div 2|, from -w as the adder gives it.
  static Coeff<Ring> distance(Coeff<Ring> negated) {
#pragma HLS inline
    const typename Modular<Ring>::Signed offset = Ring::q - kOne - negated;
    const Coeff<Ring> magnitude = offset < 0 ? Coeff<Ring>(-offset) : Coeff<Ring>(offset);
    return negated == 0 ? Coeff<Ring>(kOne) : magnitude;
  }

  // A step of one piece passes. More are folded into one, whose coefficients compress to the bits.
  static void fold(hls::stream<CodecStep>& steps, Beats& in, hls::stream<CodecStep>& folded_steps,
                   Beats& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Cursor<CodecStep, kBeats, kMaxK> cursor;
    auto& totals = Ram<Distances, kBeats, Storage::lutram, MessageEncoder>::contents();
#pragma HLS reset variable=cursor
#pragma HLS dependence variable=totals type=inter direction=RAW dependent=true distance=kBeats
    if (!cursor.busy) {
      cursor.load(steps);
      return folded_steps.write({1, cursor.step.d});
    }

    const unsigned turn = cursor.turn;
    const unsigned pieces = cursor.step.count;
    auto beat = in.read();
    auto total = Distances::zero();
    if (turn >= kBeats) total = totals[turn % kBeats];
    for (int i = 0; i < L; ++i) {
      total.lane[i] += distance(beat.lane[i]);
      const bool is_one = total.lane[i] < (pieces == kMaxK ? Ring::q : Ring::q / 2);
      if (pieces != 1) beat.lane[i] = is_one ? kOne : 0;
    }
    totals[turn % kBeats] = total;
    if (turn / kBeats == cursor.final_turn / kBeats) out.write(beat);
    cursor.advance();
  }

  static void connect(hls::stream<CodecStep>& steps, Beats& in, hls::stream<Word>& out) {
#pragma HLS inline
    hls_thread_local hls::stream<CodecStep> folded_steps;
    hls_thread_local Beats folded;
#pragma HLS stream variable=folded_steps depth=2
#pragma HLS stream variable=folded depth=2
    hls_thread_local hls::task message_fold(fold, steps, in, folded_steps, folded);
    Encoder<Config>::connect(folded_steps, folded, out);
  }
};

}  // namespace newhope
}  // namespace kem
