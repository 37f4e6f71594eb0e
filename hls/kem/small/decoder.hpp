// Turns words into polynomials, a beat in each firing: noise (FIPS 203 Algorithm 8), a ciphertext
// (Algorithm 6 and Decompress), or a key, whose modulus it checks (section 7.2).
#pragma once
#include "../workers/streams.hpp"
#include "steps.hpp"

namespace kem {
namespace small {

// `low` is the butterflies' x, and `high` is their y or their factor.
template <class Config>
void decoder(hls::stream<DecodeStep>& steps, hls::stream<Word>& in, BeatsOf<Config>& low,
             BeatsOf<Config>& high, hls::stream<bool>& modulus_failed) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Ring = typename Config::Ring;
  using Widths = typename Config::CiphertextWidths;
  constexpr int L = Config::lanes;
  constexpr int kBeats = kBeatsOf<Config>;
  using Reader = BitReader<L, Ring::bits>;
  static Cursor<DecodeStep, kBeats, kMaxK> cursor;
  static Reader reader;
  static bool unreduced_so_far = false;
  static ap_uint<L> message[kBeats];
#pragma HLS reset variable=cursor
#pragma HLS reset variable=reader
#pragma HLS reset variable=unreduced_so_far
#pragma HLS reset variable=message off
#pragma HLS bind_storage variable=message type=ram_s2p impl=lutram
#pragma HLS dependence variable=message type=inter direction=RAW dependent=true distance=kBeats
  if (!cursor.busy) return cursor.load(steps);

  const DecodeStep step = cursor.step;
  const unsigned time = cursor.turn.to_uint() % kBeats;
  typename Reader::Group bits = 0;
  if (!reader.read(in, step.width, bits)) return;

  ap_uint<L> message_bits = 0;
  if (step.use == Use::subtracted_with_message) message_bits = message[time];
  if (step.use == Use::message) message[time] = bits;

  // Inverting its bits negates noise.
  const bool negates = step.use != Use::transformed;
  const auto noise =
      centered_binomial<typename Config::Etas, L>(negates ? ~bits : bits, step.width / 2);
  const auto compressed = split<Ring, L, Widths>(bits, step.width);
  const bool is_key = step.use == Use::multiplied || step.use == Use::checked;
  auto beat = Beat<Ring, L>::zero();
  bool unreduced = unreduced_so_far;
  for (int i = 0; i < L; ++i) {
    // -Decompress_1(1) is far from both ends of [0, q), so only bare noise can wrap.
    const Coeff<Ring> base = message_bits[i]     ? Ring::q - Config::message_one
                             : noise.lane[i] < 0 ? Ring::q
                                                 : 0;
    const typename Modular<Ring>::Signed excess = Coeff<Ring>(bits >> i * Ring::bits) - Ring::q;
    unreduced |= excess >= 0;
    if (is_key) {
      beat.lane[i] = excess >= 0 ? Coeff<Ring>(excess) : Coeff<Ring>(bits >> i * Ring::bits);
    } else if (step.is_noise) {
      beat.lane[i] = base + noise.lane[i];
    } else {
      beat.lane[i] = decompress<Ring, Widths>(compressed.lane[i], step.width);
    }
  }

  const bool is_high = step.use == Use::transformed ? time >= kBeats / 2 : is_key;
  if (step.use == Use::checked) {
    if (cursor.at_end()) modulus_failed.write(unreduced);
  } else if (is_high) {
    high.write(beat);
  } else if (step.use != Use::message) {
    low.write(beat);
  }
  unreduced_so_far = unreduced && !cursor.at_end();
  cursor.advance();
}

}  // namespace small
}  // namespace kem
