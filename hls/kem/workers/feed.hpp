// Brings noise, with or without the message, or a decoded polynomial to the NTT or to the adder.
#pragma once
#include "../../kernels/stream/bit_stream.hpp"
#include "../../kernels/stream/cursor.hpp"
#include "../program/steps.hpp"
#include "streams.hpp"

namespace kem {

template <class Config>
void feed(hls::stream<FeedStep>& steps,
          hls::stream<Noise<typename Config::Etas, Config::lanes>>& noise,
          hls::stream<Word>& message, BeatsOf<Config>& decoded, BeatsOf<Config>& to_ntt,
          BeatsOf<Config>& to_adder) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Ring = typename Config::Ring;
  constexpr int L = Config::lanes;
  static Cursor<FeedStep, kBeatsOf<Config>> cursor;
  static BitReader<L, 1> message_reader;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=message_reader
  if (!cursor.busy) return cursor.load(steps);

  auto beat = Beat<Ring, L>::zero();
  if (cursor.step.is_noise) {
    const Noise<typename Config::Etas, L> small = noise.read();
    ap_uint<L> bits = 0;
    if (cursor.step.adds_message) message_reader.read(message, 1, bits);
    for (int i = 0; i < L; ++i) {
      // Decompress_1(1) is far from both ends of [0, q), so only bare noise can wrap.
      const Coeff<Ring> base = bits[i] ? Config::message_one : small.lane[i] < 0 ? Ring::q : 0;
      beat.lane[i] = base + small.lane[i];
    }
  } else {
    beat = decoded.read();
  }
  if (cursor.step.to_ntt) {
    to_ntt.write(beat);
  } else {
    to_adder.write(beat);
  }
  cursor.advance();
}

}  // namespace kem
