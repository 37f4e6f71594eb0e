// SampleNTT (FIPS 203 Algorithm 7): rejection sampling of a word of XOF output in every cycle.
//
// The sponge starts on the next polynomial before this one is known to be complete. So after each
// burst of whole SHAKE128 blocks the sampler reports whether it has n coefficients. If not, it
// ignores all further bursts but resumed ones, of which there may be any number.
#pragma once
#include "regroup.hpp"
#include "sponge.hpp"

namespace kem {

// Accepted coefficients leave in groups of this many, so at most one group in a cycle.
constexpr int kSampleGroup = 8;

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

// Cuts words into candidates. Twelve-bit ones come five, five and six to a word.
template <class Ring>
struct Parser {
  static constexpr int kBits = Ring::bits;
  static constexpr int kPhases = kBits / gcd(kBits, kWordBits);
  static constexpr int kMost = (kWordBits + kBits - 1) / kBits;
  static_assert(kMaxRate % kPhases == 0, "a block must hold a whole number of candidates");
  static_assert(kMost <= kSampleGroup, "a word must not fill two groups");

  ap_uint<kBits> previous_top;
  UpTo<kPhases - 1> phase;

  // Returns the pattern of candidates below q.
  ap_uint<kMost> parse(Word word, Coeff<Ring> (&candidates)[kMost]) {
#pragma HLS inline
    const ap_uint<kWordBits + kBits> window = (word, previous_top);
    ap_uint<kMost> accepted = 0;
    for (int i = 0; i < kMost; ++i) {
      bool whole = false;
      candidates[i] = 0;
      for (int p = 0; p < kPhases; ++p) {
        const int start = kBits * (i + 1) - p * kWordBits % kBits;
        if (start > kWordBits) continue;
        if (phase >= p || i == kMost - 1) candidates[i] = window >> start;
        whole = whole || phase == p || i < kMost - 1;
      }
      accepted[i] = whole && candidates[i] < Ring::q;
    }
    previous_top = word >> (kWordBits - kBits);
    phase = phase == kPhases - 1 ? 0 : phase.to_uint() + 1;
    return accepted;
  }
};

}  // namespace sample_detail

template <class Ring, class Id = void>
void sample_ntt(hls::stream<Squeezed>& in, hls::stream<bool>& completed,
                hls::stream<Beat<Ring, kSampleGroup>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Parser = sample_detail::Parser<Ring>;
  constexpr int most = Parser::kMost;
  static constexpr sample_detail::Selections<most> selections{};
  static Parser parser;
  static UpTo<Ring::n + most> count = 0;
  static bool fell_short = false;
  static Beat<Ring, kSampleGroup> gathered;  // coefficient j is in lane j mod kSampleGroup
#pragma HLS reset variable=parser
#pragma HLS reset variable=count
#pragma HLS reset variable=fell_short

  const Squeezed word = in.read();
  Coeff<Ring> candidates[most];
  UpTo<most - 1> nth[most];
#pragma HLS array_partition variable=candidates type=complete
#pragma HLS array_partition variable=nth type=complete
  const ap_uint<most> accepted = parser.parse(word.data, candidates);
  const UpTo<most> found = selections.of_pattern[accepted].count;
  for (int i = 0; i < most; ++i) nth[i] = selections.of_pattern[accepted].nth[i];

  const bool wanted = word.resumed || !fell_short;
  const bool takes = wanted && count < Ring::n;
  const UpTo<kSampleGroup - 1> filled = count;
  const bool fills_group = filled + found >= kSampleGroup;

  Beat<Ring, kSampleGroup> group = gathered;
  for (int lane = 0; lane < kSampleGroup; ++lane) {
    const UpTo<kSampleGroup - 1> rank = lane - filled;
    const Coeff<Ring> next = candidates[nth[rank < most ? rank.to_uint() : 0]];
    const bool vacant = lane >= filled;
    if (vacant && lane >= kSampleGroup - most) group.lane[lane] = next;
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
