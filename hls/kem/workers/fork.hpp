// Copies each polynomial to either or both of two streams. One follows the NTT, and one the
// multiplier.
#pragma once
#include "../../kernels/stream/cursor.hpp"
#include "../program/steps.hpp"
#include "streams.hpp"

namespace kem {

template <class Config, class Id>
void fork(hls::stream<ForkStep>& steps, BeatsOf<Config>& in, BeatsOf<Config>& first,
          BeatsOf<Config>& second) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Cursor<ForkStep, kBeatsOf<Config>> cursor;
#pragma HLS reset variable=cursor
  if (!cursor.busy) return cursor.load(steps);

  const auto beat = in.read();
  if (cursor.step.to_first) first.write(beat);
  if (cursor.step.to_second) second.write(beat);
  cursor.advance();
}

}  // namespace kem
