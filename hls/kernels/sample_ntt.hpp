// SampleNTT (FIPS 203 Algorithm 7): rejection sampling of XOF output.
//
// The sponge starts on the next polynomial before this one is known to be complete. So after each
// burst of whole SHAKE128 blocks the sampler reports whether it has n coefficients. If not, it
// ignores all further bursts but resumed ones, of which there may be any number.
#pragma once
#include "sponge.hpp"
#include "stream/bit_stream.hpp"
#include "stream/regroup.hpp"

namespace kem {

namespace sample_detail {

// For each pattern of accepted candidates: how many there are, and which is the first, second, ...
template <int CANDIDATES>
struct Selections {
  struct Selection {
    uint8_t count;
    uint8_t nth[CANDIDATES];
  };
  Selection of_pattern[1 << CANDIDATES];

  constexpr Selections() : of_pattern{} {
    for (int pattern = 0; pattern < 1 << CANDIDATES; ++pattern) {
      Selection& selection = of_pattern[pattern];
      for (int i = 0; i < CANDIDATES; ++i) {
        if ((pattern >> i & 1) != 0) selection.nth[selection.count++] = i;
      }
    }
  }
};

// Candidates, and the place in its burst of the word that they came from.
template <class Ring, int MOST>
struct Parsed {
  Coeff<Ring> candidates[MOST];
  ap_uint<MOST> accepted;
  bool resumed;
  bool last;
};

}  // namespace sample_detail

// A word in each firing. Twelve-bit candidates come five, five and six to a word.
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
      bool whole = false;
      Coeff<Ring> candidate = 0;
      for (int p = 0; p < kPhases; ++p) {
        const int start = kBits * (i + 1) - p * kWordBits % kBits;
        if (start > kWordBits) continue;
        if (phase >= p || i == kMost - 1) candidate = window >> start;
        whole = whole || phase == p || i < kMost - 1;
      }
      parsed.candidates[i] = candidate;
      parsed.accepted[i] = whole && candidate < Ring::q;
    }
    previous_top = word.data >> (kWordBits - kBits);
    phase = phase == kPhases - 1 ? 0 : phase.to_uint() + 1;
    return parsed;
  }
};

// Two candidates in each firing, as in the loop of Algorithm 7, in a quarter of the LUTs.
template <class Ring>
struct PairParser {
  static constexpr int kMost = 2;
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

    const Coeff<Ring> first = bits;
    const Coeff<Ring> second = bits >> Ring::bits;
    const int accepted = (first < Ring::q ? 1 : 0) | (second < Ring::q ? 2 : 0);
    return {{first, second}, accepted, word.resumed, word.last && ends_word};
  }
};

// Accepted coefficients leave in groups of GROUP, at most one group in a firing.
template <class Ring, class Parser, int GROUP, class Id = void>
void sample_ntt(hls::stream<Squeezed>& in, hls::stream<bool>& completed,
                hls::stream<Beat<Ring, GROUP>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  constexpr int most = Parser::kMost;
  static_assert(most <= GROUP, "a firing must not fill two groups");
  static constexpr sample_detail::Selections<most> selections{};
  static Parser parser;
  static UpTo<Ring::n + most> count = 0;
  static bool fell_short = false;
  static Beat<Ring, GROUP> gathered;  // coefficient j is in lane j mod GROUP
#pragma HLS reset variable=parser
#pragma HLS reset variable=count
#pragma HLS reset variable=fell_short

  const sample_detail::Parsed<Ring, most> word = parser.parse(in);
  const ap_uint<most> accepted = word.accepted;
  Coeff<Ring> candidates[most];
  UpTo<most - 1> nth[most];
#pragma HLS array_partition variable=candidates type=complete
#pragma HLS array_partition variable=nth type=complete
  for (int i = 0; i < most; ++i) candidates[i] = word.candidates[i];
  const UpTo<most> found = selections.of_pattern[accepted].count;
  for (int i = 0; i < most; ++i) nth[i] = selections.of_pattern[accepted].nth[i];

  const bool wanted = word.resumed || !fell_short;
  const bool takes = wanted && count < Ring::n;
  const UpTo<GROUP - 1> filled = count;
  const bool fills_group = filled + found >= GROUP;

  Beat<Ring, GROUP> group = gathered;
  for (int lane = 0; lane < GROUP; ++lane) {
    const UpTo<GROUP - 1> rank = lane - filled;
    const Coeff<Ring> next = candidates[nth[rank < most ? rank.to_uint() : 0]];
    const bool vacant = lane >= filled;
    if (vacant && lane >= GROUP - most) group.lane[lane] = next;
    if (takes && (vacant || fills_group)) gathered.lane[lane] = next;
  }
  if (takes && fills_group) out.write(group);

  const UpTo<Ring::n + most> total = takes ? (count + found).to_uint() : count.to_uint();
  const bool reports = word.last && wanted;
  const bool complete = total >= Ring::n;
  if (reports) {
    completed.write(complete);
    fell_short = !complete;
  }
  count = reports && complete ? 0 : total.to_uint();
}

}  // namespace kem
