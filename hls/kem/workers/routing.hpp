// The workers that carry polynomials between the kernels.
#pragma once
#include "../../kernels/sample_ntt.hpp"
#include "../../kernels/stream/regroup.hpp"
#include "../program/steps.hpp"

namespace kem {

template <class Config>
struct Routing {
  using Ring = typename Config::Ring;
  using Mod = Modular<Ring>;
  static constexpr int L = Config::lanes;
  static constexpr int kBeats = Ring::n / L;
  using Beats = hls::stream<Beat<Ring, L>>;

  static void feed(hls::stream<FeedStep>& steps,
                   hls::stream<Noise<typename Config::Etas, L>>& noise, hls::stream<Word>& message,
                   Beats& decoded, Beats& to_ntt, Beats& to_adder) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Cursor<FeedStep, kBeats> cursor;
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

  template <class Id>
  static void fork(hls::stream<ForkStep>& steps, Beats& in, Beats& first, Beats& second) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Cursor<ForkStep, kBeats> cursor;
#pragma HLS reset variable=cursor
    if (!cursor.busy) return cursor.load(steps);

    const Beat<Ring, L> beat = in.read();
    if (cursor.step.to_first) first.write(beat);
    if (cursor.step.to_second) second.write(beat);
    cursor.advance();
  }

  // A key's bytes are decoded here (ByteDecode_12), which is also where the modulus check is free.
  static void operand(hls::stream<OperandStep>& steps,
                      hls::stream<Beat<Ring, Config::sample_lanes>>& matrix, hls::stream<Word>& key,
                      Beats& out, hls::stream<bool>& modulus_failed) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    constexpr int unit = gcd(L * Ring::bits, kWordBits);
    constexpr int units = L * Ring::bits / unit;
    static Cursor<OperandStep, kBeats, kMaxK> cursor;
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
        const typename Mod::Signed excess = raw - Ring::q;
        unreduced |= excess >= 0;
        beat.lane[i] = Mod::lift(excess);
      }
      if (cursor.at_end() && cursor.step.checks_modulus) modulus_failed.write(unreduced);
      unreduced_so_far = unreduced && !cursor.at_end();
    } else {
      beat = matrix_reader.read(matrix);
    }
    out.write(beat);
    cursor.advance();
  }

  static void add(hls::stream<AddStep>& steps, Beats& transformed_addends, Beats& products,
                  Beats& addends, Beats& inverses, Beats& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Cursor<AddStep, kBeats> cursor;
#pragma HLS reset variable=cursor
    if (!cursor.busy) return cursor.load(steps);

    const Term kind = cursor.step.term;
    auto sum = Beat<Ring, L>::zero();
    auto term = Beat<Ring, L>::zero();
    if (kind >= Term::inverse_ntt) {
      sum = addends.read();
      term = inverses.read();
    } else {
      sum = transformed_addends.read();
      if (kind == Term::product) term = products.read();
    }
    for (int i = 0; i < L; ++i) {
      sum.lane[i] =
          Mod::add_or_subtract(sum.lane[i], term.lane[i], kind == Term::negated_inverse_ntt);
    }
    out.write(sum);
    cursor.advance();
  }
};

}  // namespace kem
