// The small core: one sponge with no buffers, and a few butterflies that do all the arithmetic. It
// runs one job at a time. Each name is a task, from this folder or from ../../kernels/.
//
//   request ---> +-------+ <---> ring_sponge <---> sample_ntt ---+
//                | mover |                                       v
//   response <-- +-------+ ----> decoder ------------------> arithmetic
//                  ^   ^                                         |
//            stepper   +-------- encode <------------------------+
//
// The sequencer plays the moves and the passes that program.hpp makes of the algorithms: the moves
// through the stepper, and the passes to the arithmetic.
#pragma once
#include "../../kernels/sample_ntt.hpp"
#include "arithmetic.hpp"
#include "decoder.hpp"
#include "mover.hpp"
#include "ring_sponge.hpp"

namespace kem {
namespace small {

template <class Config>
void network(hls::stream<Word>& request, hls::stream<Word>& response) {
#pragma HLS inline
  using Ring = typename Config::Ring;
  constexpr int L = Config::lanes;
  static_assert(L == Config::butterflies, "a beat has a coefficient for each butterfly");

  hls_thread_local hls::stream<Order> orders;
  hls_thread_local hls::stream<Move> moves;
  hls_thread_local hls::stream<uint16_t> words_to_skip;
  hls_thread_local hls::stream<Answer> answers;
  hls_thread_local hls::stream<Transfer> transfers;
  hls_thread_local hls::stream<Pass> passes;
  hls_thread_local hls::stream<DecodeStep> decoder_steps;
  hls_thread_local hls::stream<CodecStep> encoder_steps;
#pragma HLS stream variable=orders depth=2
#pragma HLS stream variable=moves depth=1
#pragma HLS stream variable=words_to_skip depth=1
#pragma HLS stream variable=answers depth=1
#pragma HLS stream variable=transfers depth=2
#pragma HLS bind_storage variable=transfers type=fifo impl=lutram
#pragma HLS stream variable=passes depth=kMaxSteps
#pragma HLS stream variable=decoder_steps depth=4
#pragma HLS stream variable=encoder_steps depth=1

  // The messages of a whole row of the matrix wait in `chunks`, and a polynomial of noise in
  // `to_decode`, so that the mover is free to fetch from the encoder meanwhile.
  hls_thread_local hls::stream<Chunk> chunks;
  hls_thread_local hls::stream<Word> digests;
  hls_thread_local hls::stream<Word> to_decode;
  hls_thread_local hls::stream<Word> encoded;
  hls_thread_local hls::stream<Squeezed> xof_words;
  hls_thread_local hls::stream<bool> entry_completed;
  hls_thread_local hls::stream<bool> modulus_failed;
#pragma HLS stream variable=chunks depth=32
#pragma HLS stream variable=digests depth=32
#pragma HLS stream variable=to_decode depth=32
#pragma HLS stream variable=encoded depth=32
#pragma HLS stream variable=xof_words depth=(Config::candidates == 2 ? 2 : 32)
#pragma HLS stream variable=entry_completed depth=1
#pragma HLS stream variable=modulus_failed depth=1

  // The low half of a polynomial waits for the high one. One entry of the matrix must fit, or key
  // generation would wait to give out t while the mover waits for the sponge. A second one frees
  // the sponge in time to hash t.
  hls_thread_local BeatsOf<Config> low;
  hls_thread_local BeatsOf<Config> high;
  hls_thread_local BeatsOf<Config> results;
  hls_thread_local Samples<Config> matrix;
#pragma HLS stream variable=low depth=(Ring::n / L / 2)
#pragma HLS stream variable=high depth=4
#pragma HLS stream variable=results depth=4
#pragma HLS stream variable=matrix depth=(2 * Ring::n / Config::sample_lanes)
#pragma HLS bind_storage variable=matrix type=fifo impl=lutram

  // A profile shows a task's variable, so that is named as its function. Hence each `small::`.
  hls_thread_local hls::task sequencer(small::sequencer<Config>, orders, moves, words_to_skip,
                                       answers, passes);
  hls_thread_local hls::task stepper(small::stepper<Config>, moves, words_to_skip, answers,
                                     decoder_steps, transfers);
  hls_thread_local hls::task mover(small::mover<Config>, transfers, request, encoded, digests,
                                   modulus_failed, orders, chunks, to_decode, response);
  hls_thread_local hls::task ring_sponge(small::ring_sponge<Config>, chunks, entry_completed,
                                         digests, xof_words);
  hls_thread_local hls::task sample_ntt(
      kem::sample_ntt<Ring, typename Config::Parser, Config::sample_lanes, Config>, xof_words,
      entry_completed, matrix);
  hls_thread_local hls::task decoder(small::decoder<Config>, decoder_steps, to_decode, low, high,
                                     modulus_failed);
  hls_thread_local hls::task arithmetic(small::arithmetic<Config>, passes, low, high, matrix,
                                        encoder_steps, results);
  hls_thread_local hls::task encode(
      kem::encode<Ring, L, typename Config::EncodedWidths, Config, Config, /*COMPRESSES=*/false>,
      encoder_steps, results, encoded);
}

}  // namespace small
}  // namespace kem
