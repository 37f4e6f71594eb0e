// Kyber of round 1: q = 7681, a complete NTT, and a public key that is compressed. Its KDF is H.
#pragma once
#include "../kem/ml_kem.hpp"
#include "../kernels/sample_ntt/half_word_parser.hpp"
#include "schemes.hpp"

namespace kem {

// t leaves the NTT domain to be compressed, so encryption has to transform it. It follows y through
// the NTT, and a step with neither a new vector nor a row of its own takes it from there.
struct CompressedKey {
  static constexpr void make(Program& p) {
    const Parameters set = p.set;
    for (int i = 0; i < set.k; ++i) p.queue_addend(p.sample_noise(set.eta1, set.k + i));  // e
    p.sample_matrix(/*transposed=*/false);
    for (int i = 0; i < set.k; ++i) {  // t = A s + e
      p.multiply_matrix_row();
      p.encode_sum(set.t_bits, Term::inverse_ntt);
    }
  }

  static constexpr void receive(Program& p, bool hashed) {
    p.receive(p.set.vector_words(), hashed ? kToDecode | kToHash : kToDecode);
  }

  static constexpr void follow_y(Program& p) {
    for (int i = 0; i < p.set.k; ++i) p.append_to_vector(ntt_of(p.decode_ciphertext(p.set.t_bits)));
  }

  static constexpr void multiply(Program& p, bool /*checks_modulus*/) {
    MacStep row_from_ntt = MacStep::row_by_kept_vector(p.set.k);
    row_from_ntt.no_row = true;
    p.mac.add(MacStep::load_vector(p.set.k));
    p.mac.add(row_from_ntt);
    p.new_vector = false;
  }
};

// A multiplier whose row may come from the NTT.
template <class Config>
struct MultiplierOfTransforms {
  using Ring = typename Config::Ring;
  using Beats = BeatsOf<Config>;

  static void sort(hls::stream<MacStep>& steps, Beats& transformed, Beats& other_rows,
                   hls::stream<MacStep>& mac_steps, Beats& vector, Beats& rows) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Cursor<MacStep, Ring::n / Config::lanes, kMaxK> cursor;
#pragma HLS reset variable=cursor
    if (!cursor.busy) {
      cursor.load(steps);
      const MacStep step = cursor.step;
      return mac_steps.write({step.count, step.new_vector, step.no_row && step.new_vector});
    }

    const MacStep step = cursor.step;
    auto beat = Beat<Ring, Config::lanes>::zero();
    if (step.new_vector || step.no_row) beat = transformed.read();
    auto row = beat;
    if (!step.no_row) row = other_rows.read();
    if (step.new_vector) vector.write(beat);
    if (!step.new_vector || !step.no_row) rows.write(row);
    cursor.advance();
  }

  static void connect(hls::stream<MacStep>& steps, Beats& vector, Beats& rows, Beats& products) {
#pragma HLS inline
    hls_thread_local hls::stream<MacStep> sorted_steps;
    hls_thread_local Beats sorted_vector;
    hls_thread_local Beats sorted_rows;
#pragma HLS stream variable=sorted_steps depth=2
#pragma HLS stream variable=sorted_vector depth=2
#pragma HLS stream variable=sorted_rows depth=2
    hls_thread_local hls::task row_sort(sort, steps, vector, rows, sorted_steps, sorted_vector,
                                        sorted_rows);
    Multiplier<Config>::connect(sorted_steps, sorted_vector, sorted_rows, products);
  }
};

struct KyberRound1 : Listed<32, MlKem> {
  using Schedule = KyberSchedule<CompressedKey, H.hash>;

  using Ring = kem::Ring<256, 7681, 62, 8>;
  using Etas = Choices<3, 4, 5>;
  using CiphertextWidths = Choices<3, 11>;
  using EncodedWidths = Choices<1, 3, 11, 13>;
  static constexpr int message_one = (Ring::q + 1) / 2;

  using Entry = Ring;
  static constexpr int entry_words = 4 * kMaxRate;
  template <int CANDIDATES>
  using ParserOf = HalfWordParser<Ring, Ring::bits>;

  template <class Config>
  using MultiplierOf = MultiplierOfTransforms<Config>;
};

}  // namespace kem
