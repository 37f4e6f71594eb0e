// The first half of SampleNTT's loop: XOF output is cut into candidates, and each is tested.
// A parser has kMost, the most candidates that it gives in a firing, and parse().
#pragma once
#include "../sponge/messages.hpp"
#include "../stream/bit_stream.hpp"

namespace kem {

namespace sample_detail {

// Candidates, and the place in its burst of the word that they came from.
template <class Ring, int MOST>
struct Parsed {
  Coeff<Ring> candidates[MOST];
  ap_uint<MOST> accepted;
  bool resumed;
  bool last;
};

}  // namespace sample_detail

// A word in each firing. A candidate can straddle two words, so it is cut from a window of this
// word above the top of the last one. With twelve bits, the pattern repeats after three words:
//
//   phase   bits left from the last word   where candidates start in the window
//   0       0                              12 24 36 48 60
//   1       4                               8 20 32 44 56
//   2       8                               4 16 28 40 52 64
template <class Ring>
struct WordParser {
  static constexpr int kBits = Ring::bits;
  static constexpr int kPhases = kBits / gcd(kBits, kWordBits);
  static constexpr int kMost = (kWordBits + kBits - 1) / kBits;
  static_assert(kMaxRate % kPhases == 0, "a block must hold a whole number of candidates");

  ap_uint<kBits> previous_top;
  UpTo<kPhases - 1> phase;

  sample_detail::Parsed<Ring, kMost> parse(hls::stream<Squeezed>& in) {
#pragma HLS inline
    const Squeezed word = in.read();
    const ap_uint<kWordBits + kBits> window = (word.data, previous_top);
    sample_detail::Parsed<Ring, kMost> parsed{{}, 0, word.resumed, word.last};
    for (int i = 0; i < kMost; ++i) {
      const bool in_every_phase = i < kMost - 1;
      bool exists = in_every_phase;
      Coeff<Ring> candidate = 0;
      for (int p = 0; p < kPhases; ++p) {
        const int start = kBits * (i + 1) - p * kWordBits % kBits;
        if (start > kWordBits) continue;  // it would end in the next word
        exists = exists || phase == p;
        // This means `phase == p`, with fewer inputs to the multiplexer. The last p to match wins,
        // so >= does as well and leaves no case of zero. The last candidate has one place, and
        // needs no choice: in other phases it is not accepted.
        const bool starts_here = phase >= p || !in_every_phase;
        if (starts_here) candidate = window >> start;
      }
      parsed.candidates[i] = candidate;
      parsed.accepted[i] = exists && candidate < Ring::q;
    }
    previous_top = word.data >> (kWordBits - kBits);
    phase = phase == kPhases - 1 ? 0 : phase.to_uint() + 1;
    return parsed;
  }
};

// PAIRS turns of Algorithm 7's loop in each firing. One takes a quarter of the LUTs of a word.
template <class Ring, int PAIRS = 1>
struct PairParser {
  static constexpr int kMost = 2 * PAIRS;
  static constexpr int kUnit = gcd(kMost * Ring::bits, kWordBits);
  static constexpr int kUnits = kMost * Ring::bits / kUnit;

  BitReader<kUnit, kUnits> reader;
  bool resumed;
  bool last_word;

  sample_detail::Parsed<Ring, kMost> parse(hls::stream<Squeezed>& in) {
#pragma HLS inline
    Squeezed word{0, 0, resumed, last_word};
    if (reader.needs_word(kUnits)) word = in.read();
    resumed = word.resumed;
    last_word = word.last;
    const bool ends_word = reader.unread == kUnits;
    ap_uint<kMost * Ring::bits> bits = 0;
    reader.take(word.data, kUnits, bits);

    sample_detail::Parsed<Ring, kMost> parsed{{}, 0, word.resumed, word.last && ends_word};
    for (int i = 0; i < kMost; ++i) {
      parsed.candidates[i] = bits >> i * Ring::bits;
      parsed.accepted[i] = parsed.candidates[i] < Ring::q;
    }
    return parsed;
  }
};

}  // namespace kem
