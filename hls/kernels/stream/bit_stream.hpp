// Words to groups of bits and back, least significant first (FIPS 203 Algorithms 3 and 4).
// Sizes count units of UNIT bits, which keeps the shifters small. A group has up to MAX_UNITS.
#pragma once
#include "../types.hpp"

namespace kem {

template <int UNIT, int MAX_UNITS, int WORD_BITS = kWordBits>
struct BitStream {
  static constexpr int kWordUnits = WORD_BITS / UNIT;
  static constexpr bool kFitsWord = MAX_UNITS <= kWordUnits;
  static constexpr int kHeldUnits = (kFitsWord ? kWordUnits : MAX_UNITS) - 1;
  static_assert(kWordBits % UNIT == 0 && MAX_UNITS <= 2 * kWordUnits, "unsupported group size");

  using Group = ap_uint<UNIT * MAX_UNITS>;
  using Units = UpTo<MAX_UNITS>;
  using Held = ap_uint<UNIT * kHeldUnits>;
};

template <int UNIT, int MAX_UNITS>
struct BitReader {
  using Sizes = BitStream<UNIT, MAX_UNITS>;
  using Group = typename Sizes::Group;

  typename Sizes::Held held;  // the latest input, of which the top is unread
  UpTo<Sizes::kHeldUnits> unread;

  // Gives the next `units` in the low bits of `group`, with no promise about the bits above.
  // A group that is wider than a word may need two calls, and the first then returns false.
  bool read(hls::stream<Word>& in, typename Sizes::Units units, Group& group) {
#pragma HLS inline
    Word word = 0;
    if (needs_word(units)) word = in.read();
    return take(word, units, group);
  }

  // The two halves of `read`, for words that come from elsewhere.
  bool needs_word(typename Sizes::Units units) const {
#pragma HLS inline
    return unread - units < 0;
  }
  bool take(Word word, typename Sizes::Units units, Group& group) {
#pragma HLS inline
    const auto left = unread - units;
    const bool ready = Sizes::kFitsWord || left >= -Sizes::kWordUnits;
    const UpTo<Sizes::kHeldUnits> used = Sizes::kHeldUnits - unread;

    const auto window = (word, held);
    group = window >> used.to_uint() * UNIT;
    if (left < 0) held = window >> kWordBits;
    unread = ready ? left.to_uint() % Sizes::kWordUnits : unread.to_uint() + Sizes::kWordUnits;
    return ready;
  }
};

// Groups that fit half a word are packed in halves, which takes half the multiplexers.
template <int UNIT, int MAX_UNITS>
struct BitWriter {
  static constexpr bool kHalves = 2 * UNIT * MAX_UNITS <= kWordBits;
  static constexpr int kPartBits = kHalves ? kWordBits / 2 : kWordBits;
  using Sizes = BitStream<UNIT, MAX_UNITS, kPartBits>;
  using Group = typename Sizes::Group;
  using Part = ap_uint<kPartBits>;

  typename Sizes::Held held;  // zero above the units that are filled
  UpTo<Sizes::kHeldUnits> filled;
  Part low_half;
  bool has_low_half;

  // A group wider than a word can leave a whole word behind. Then write an empty group.
  bool has_room() const {
#pragma HLS inline
    return Sizes::kFitsWord || filled < Sizes::kWordUnits;
  }

  // `group` is zero above its `units`.
  void write(hls::stream<Word>& out, typename Sizes::Units units, Group group) {
#pragma HLS inline
    using Window = ap_uint<kPartBits + UNIT * Sizes::kHeldUnits>;
    const unsigned offset = filled.to_uint() % Sizes::kWordUnits * UNIT;
    const Window window = Window(group) << offset | held;
    const unsigned total = filled + units;
    const bool fills_part = total >= Sizes::kWordUnits;
    if (fills_part) {
      const Part part = window;
      if (!kHalves || has_low_half) out.write(kHalves ? Word((part, low_half)) : Word(part));
      low_half = part;
      has_low_half = !has_low_half;
    }
    held = fills_part ? Window(window >> kPartBits) : window;
    filled = fills_part ? total - Sizes::kWordUnits : total;
  }
};

}  // namespace kem
