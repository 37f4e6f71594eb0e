// SampleNTT (FIPS 203 Algorithm 7): rejection sampling of XOF output. A firing does one or more
// turns of the algorithm's loop:
//
//   while j < n:
//     cut candidates d from the XOF's output       Parser::parse, in sample_ntt/parsers.hpp
//     for each d < q:  a[j] = d,  j = j + 1        place, in sample_ntt/placing.hpp
//
// The sponge starts on the next polynomial before this one is known to be complete. So after each
// burst of whole SHAKE128 blocks the sampler reports whether it has n coefficients. If not, it
// ignores all further bursts but resumed ones, of which there may be any number.
#pragma once
#include "sample_ntt/parsers.hpp"
#include "sample_ntt/placing.hpp"
#include "sponge.hpp"
#include "stream/regroup.hpp"

namespace kem {

// Accepted coefficients leave in groups of GROUP, at most one group in a firing.
template <class Ring, class Parser, int GROUP, class Id = void>
void sample_ntt(hls::stream<Squeezed>& in, hls::stream<bool>& completed,
                hls::stream<Beat<Ring, GROUP>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  constexpr int most = Parser::kMost;
  static_assert(most <= GROUP, "a firing must not fill two groups");
  static Parser parser;
  static UpTo<Ring::n + most> j = 0;
  static bool fell_short = false;
  static Beat<Ring, GROUP> gathered;  // a[j] is in lane j mod GROUP until its group leaves
#pragma HLS reset variable=parser
#pragma HLS reset variable=j
#pragma HLS reset variable=fell_short

  const sample_detail::Parsed<Ring, most> word = parser.parse(in);
  const bool wanted = word.resumed || !fell_short;
  const bool takes = wanted && j < Ring::n;  // the rest of a burst is read and dropped

  // With GROUP = 8, six lanes filled, and x, y and z accepted:
  //
  //   gathered before   a b c d e f . .
  //   placed            z . . . . . x y
  //   group             a b c d e f x y     which leaves
  //   gathered after    z . . . . . . .     where a dot is any value, and is replaced later
  const UpTo<GROUP - 1> filled = j;
  const auto placed = sample_detail::place<GROUP>(word, filled);
  const bool fills_group = filled + placed.count >= GROUP;
  Beat<Ring, GROUP> group = gathered;
  for (int lane = 0; lane < GROUP; ++lane) {
    const bool vacant = lane >= filled;
    // The firing that fills a group brings no more than its last `most` lanes. So the others
    // always come from `gathered`, and need no multiplexer.
    const bool can_come_last = lane >= GROUP - most;
    if (vacant && can_come_last) group.lane[lane] = placed.beat.lane[lane];
    if (takes && (vacant || fills_group)) gathered.lane[lane] = placed.beat.lane[lane];
  }
  if (takes && fills_group) out.write(group);

  const UpTo<Ring::n + most> next_j = takes ? (j + placed.count).to_uint() : j.to_uint();
  const bool reports = word.last && wanted;
  const bool complete = next_j >= Ring::n;
  if (reports) {
    completed.write(complete);
    fell_short = !complete;
  }
  j = reports && complete ? 0 : next_j.to_uint();
}

}  // namespace kem
