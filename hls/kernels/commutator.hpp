// The reordering between two layers of a streaming NTT.
#pragma once
#include "types.hpp"

namespace kem {

// A beat in a pipeline that keeps moving when its input pauses.
template <class Ring, int L>
struct Flight {
  Beat<Ring, L> beat;
  bool valid;
};

// D words, each loaded at least SOONEST firings after it was stored.
template <class T, int D, int SOONEST, class Id, bool IN_RAM = (D > 4)>
struct DelayLine {
  template <class Update>
  static T exchange(bool loads, UpTo<D - 1> from, bool stores, UpTo<D - 1> to, Update update) {
#pragma HLS inline
    static T words[D];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS bind_storage variable=words type=ram_s2p impl=lutram
#pragma HLS dependence variable=words type=inter direction=RAW dependent=true distance=SOONEST
#pragma HLS reset variable=words off
    auto old = T::zero();
    if (loads) old = words[from];
    if (stores) words[to] = update(old);
    return old;
  }
};

// A RAM's read latency does not fit in so short a line.
template <class T, int D, int SOONEST, class Id>
struct DelayLine<T, D, SOONEST, Id, false> {
  template <class Update>
  static T exchange(bool /*loads*/, UpTo<D - 1> from, bool stores, UpTo<D - 1> to, Update update) {
#pragma HLS inline
    static T words[D];
#pragma HLS array_partition variable=words type=complete
    const T old = words[from % D];
    if (stores) words[to % D] = update(old);
    return old;
  }
};

// Call a beat's halves x and y. Each block of 2 D beats
//
//     x:  A B          leaves D firings later as      x:  A C
//     y:  C D                                         y:  B D
//
// The second half of the output, the tail, needs no input. It leaves on the next D firings
// whether or not another block follows, so the last polynomial is never left behind.
// While it is empty, it may change between the delays D and SHORT.
template <class Ring, int L, int D, class Id, int SHORT = D>
struct Commutator {
  static Flight<Ring, L> pass(const Flight<Ring, L>& in, bool is_short = false) {
#pragma HLS inline
    static UpTo<2 * D - 1> in_time = 0;
    static UpTo<2 * D - 1> out_time = 0;
#pragma HLS reset variable=in_time
#pragma HLS reset variable=out_time
    const unsigned delay = is_short ? SHORT : D;
    const unsigned words = is_short ? SHORT - 1 : D - 1;
    const bool late = (in_time & delay) != 0;
    const bool tail = (out_time & delay) != 0;
    const bool emits = tail || (late && in.valid);

    const Beat<Ring, L> fresh = in.beat;
    const auto keep = [late, fresh](Beat<Ring, L> old) {
      Beat<Ring, L> kept = fresh;
      for (int i = 0; i < L / 2; ++i) kept.lane[i] = late ? old.lane[L / 2 + i] : fresh.lane[i];
      return kept;
    };
    Beat<Ring, L> out = DelayLine<Beat<Ring, L>, D, SHORT, Id>::exchange(
        emits, out_time & words, in.valid, in_time & words, keep);
    for (int i = 0; i < L / 2; ++i) {
      if (!tail) out.lane[L / 2 + i] = fresh.lane[i];
    }

    if (in.valid) ++in_time;
    if (emits) ++out_time;
    return {out, emits};
  }
};

// The next butterflies already lie within a beat.
template <class Ring, int L, class Id>
struct Commutator<Ring, L, 0, Id, 0> {
  static Flight<Ring, L> pass(const Flight<Ring, L>& in) {
#pragma HLS inline
    return in;
  }
};

}  // namespace kem
