// Brings the multiplier its rows, from the matrix or from a key. A key's bytes are decoded here
// (ByteDecode_12), which is also where the modulus check is free.
#pragma once
#include "../../kernels/modular.hpp"
#include "../../kernels/stream/bit_stream.hpp"
#include "../../kernels/stream/cursor.hpp"
#include "../../kernels/stream/regroup.hpp"
#include "../program/steps.hpp"
#include "streams.hpp"

namespace kem {

template <class Config>
void operand(hls::stream<OperandStep>& steps, Samples<Config>& matrix, hls::stream<Word>& key,
             BeatsOf<Config>& out, hls::stream<bool>& modulus_failed) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Ring = typename Config::Ring;
  constexpr int L = Config::lanes;
  constexpr int unit = gcd(L * Ring::bits, kWordBits);
  constexpr int units = L * Ring::bits / unit;
  static Cursor<OperandStep, kBeatsOf<Config>, kMaxK> cursor;
  static Slicer<Coeff<Ring>, Config::sample_lanes, L> matrix_reader;
  static BitReader<unit, units> key_reader;
  static bool unreduced_so_far = false;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=matrix_reader
#pragma HLS reset variable=key_reader
#pragma HLS reset variable=unreduced_so_far
  if (!cursor.busy) return cursor.load(steps);

  auto beat = Beat<Ring, L>::zero();
  if (cursor.step.is_key) {
    ap_uint<L * Ring::bits> group = 0;
    if (!key_reader.read(key, units, group)) return;
    bool unreduced = unreduced_so_far;
    for (int i = 0; i < L; ++i) {
      const Coeff<Ring> raw = group >> i * Ring::bits;
      const typename Modular<Ring>::Signed excess = raw - Ring::q;
      unreduced |= excess >= 0;
      beat.lane[i] = Modular<Ring>::lift(excess);
    }
    if (cursor.at_end() && cursor.step.checks_modulus) modulus_failed.write(unreduced);
    unreduced_so_far = unreduced && !cursor.at_end();
  } else {
    beat = matrix_reader.read(matrix);
  }
  out.write(beat);
  cursor.advance();
}

}  // namespace kem
