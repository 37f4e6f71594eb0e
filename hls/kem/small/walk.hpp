// The order in which a pass visits the arithmetic's words. A word is a beat of L coefficients.
//
// Each firing takes an x word and a y word, and may store its results in the same places:
//
//   pass       firings           x                       y
//   forward,   half the words,   words 0, 1, 4, 5 ...    words 2, 3, 6, 7 ...,
//   inverse    for each layer    in a layer with len = 2 L
//   multiply   two for a word    the accumulator's       a slot's
//   exports    one for a word    the decoder's           a slot's
//
// There are two banks. A word is in the one that the parity of its index gives, or in the other if
// it is the accumulator's. So x and y never share a bank.
#pragma once
#include "steps.hpp"

namespace kem {
namespace small {

// What one firing works on.
template <int WORDS>
struct Visit {
  UpTo<kSlots - 1> x_slot, y_slot;
  UpTo<WORDS - 1> x_index, y_index;
  bool idles;
  bool is_second_turn;   // of a word's product
  bool is_first_column;  // of a row
  bool is_last_column;

  bool y_bank() const {
#pragma HLS inline
    bool parity = y_slot == kAccumulator;
    for (int bit = 0; bit < UpTo<WORDS - 1>::width; ++bit) parity ^= y_index[bit];
    return parity;
  }
  unsigned address_in(bool bank) const {
#pragma HLS inline
    return ap_uint<32>(bank == y_bank() ? (y_slot, y_index) : (x_slot, x_index)).to_uint() / 2;
  }
};

template <class Ring, int L>
struct Walk {
  static constexpr int kWords = Ring::n / L;
  // A word is loaded this many firings after it was stored, or more, which must cover the pipeline.
  // Layers are a quarter of the words apart, and pause if that is too few.
  static constexpr int kDistance = kWords / 4 < 16 ? 16 : kWords / 4;
  static constexpr int kPause = kDistance - kWords / 4;
  // For the same reason a product begins with this many first turns, and ends with as many second
  // ones. In between they alternate.
  static constexpr int kLead = 14;
  using Time = UpTo<kMaxK * kWords - 1>;

  Pass pass;
  UpTo<Ring::n / 2> len;  // of FIPS 203 Algorithms 9 and 10
  Time time;              // in the layer or the pass. In a product, it counts the first turns,
  Time seconds;           // and this the second ones.
  bool is_second_turn;
  bool has_first_turns;  // left
  bool busy;

  bool transforms() const {
#pragma HLS inline
    return pass.kind == PassKind::forward || pass.kind == PassKind::inverse;
  }
  bool is_first_layer() const {
#pragma HLS inline
    return pass.kind == PassKind::forward && len[Ring::layers];
  }

  void start(Pass next) {
#pragma HLS inline
    pass = next;
    len = next.kind == PassKind::forward ? Ring::n / 2 : Ring::degree;
    time = 0;
    seconds = 0;
    is_second_turn = false;
    has_first_turns = true;
    busy = next.count != 0;
  }

  void advance() {
#pragma HLS inline
    const unsigned now = time;
    const Time last_word = (ap_uint<2>(pass.slot), UpTo<kWords - 1>(kWords - 1));  // of a row
    if (is_second_turn) {
      is_second_turn = !has_first_turns;
      busy = seconds != last_word;
      ++seconds;
    } else if (pass.kind == PassKind::multiply) {
      is_second_turn = now >= kLead - 1;
      has_first_turns = time != last_word;
      ++time;
    } else if (pass.kind == PassKind::exports) {
      busy = now % kWords != kWords - 1;
      ++time;
    } else {
      const bool forward = pass.kind == PassKind::forward;
      const bool ends_layer = now % kWords == kWords / 2 + kPause - 1;
      busy = !(ends_layer && (forward ? len[1] : len[Ring::layers]));
      time = ends_layer ? 0 : now + 1;
      if (ends_layer) len = forward ? len.to_uint() / 2 : len.to_uint() * 2;
    }
  }

  Visit<kWords> visit() const {
#pragma HLS inline
    const unsigned now = is_second_turn ? seconds : time;
    Visit<kWords> visit{pass.slot, pass.slot, now, now, false, is_second_turn, false, false};
    if (transforms()) {
      // A layer with len < L has its butterflies within a word, and takes neighbours.
      const unsigned gap = len.to_uint() / L | (len.to_uint() % L != 0 ? 1 : 0);
      const unsigned below = below_bit(gap);
      visit.x_index = (now & below) | (now & ~below) * 2;
      visit.y_index = visit.x_index | gap;
      visit.idles = kPause != 0 && now >= kWords / 2;
    } else if (pass.kind == PassKind::multiply) {
      const unsigned column = now / kWords;
      visit.x_slot = kAccumulator;
      visit.y_slot = column;
      visit.is_first_column = column == 0;
      visit.is_last_column = column == pass.slot % kMaxK;
    }
    return visit;
  }

 private:
  // bit - 1, with no carry chain.
  static unsigned below_bit(unsigned bit) {
#pragma HLS inline
    unsigned below = 0;
    for (int shift = 1; shift < Ring::layers; ++shift) below |= bit >> shift;
    return below;
  }
};

}  // namespace small
}  // namespace kem
