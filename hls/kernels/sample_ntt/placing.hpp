// The second half of SampleNTT's loop: a[j] = d and j = j + 1, for several candidates at once.
#pragma once
#include "parsers.hpp"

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

template <class Ring, int MOST, int GROUP>
struct Placed {
  Beat<Ring, GROUP> beat;  // lanes that get no accepted candidate hold any other
  UpTo<MOST> count;
};

// Puts the accepted candidates in lanes `first`, `first` + 1 and so on, modulo GROUP.
template <int GROUP, class Ring, int MOST>
Placed<Ring, MOST, GROUP> place(const Parsed<Ring, MOST>& parsed, UpTo<GROUP - 1> first) {
#pragma HLS inline
  static constexpr Selections<MOST> selections{};
  const ap_uint<MOST> accepted = parsed.accepted;
  Coeff<Ring> candidates[MOST];
  UpTo<MOST - 1> nth[MOST];
#pragma HLS array_partition variable=candidates type=complete
#pragma HLS array_partition variable=nth type=complete
  for (int i = 0; i < MOST; ++i) candidates[i] = parsed.candidates[i];
  const UpTo<MOST> count = selections.of_pattern[accepted].count;
  for (int i = 0; i < MOST; ++i) nth[i] = selections.of_pattern[accepted].nth[i];

  auto beat = Beat<Ring, GROUP>::zero();
  for (int lane = 0; lane < GROUP; ++lane) {
    const UpTo<GROUP - 1> rank = lane - first;
    beat.lane[lane] = candidates[nth[rank < MOST ? rank.to_uint() : 0]];
  }
  return {beat, count};
}

}  // namespace sample_detail
}  // namespace kem
