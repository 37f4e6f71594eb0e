// Keeps the seeds, and assembles each message for the sponge.
#pragma once
#include "../../kernels/stream/cursor.hpp"
#include "../program/steps.hpp"

namespace kem {

template <class Config>
void hash_driver(hls::stream<HashStep>& steps, hls::stream<Word>& request,
                 hls::stream<Word>& encoded, hls::stream<Word>& digests,
                 hls::stream<Chunk>& to_sponge, hls::stream<Word>& to_reply,
                 hls::stream<Word>& to_aside, hls::stream<Word>& to_message) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Cursor<HashStep, 1, Config::longest_hashed> cursor;
  static Word seeds[kSeeds * kSeedWords];
#pragma HLS reset variable=cursor
#pragma HLS reset variable=seeds off
#pragma HLS bind_storage variable=seeds type=ram_s2p impl=lutram
#pragma HLS dependence variable=seeds type=inter direction=RAW dependent=true distance=kSeedWords
  if (!cursor.busy) return cursor.load(steps);

  const HashStep step = cursor.step;
  const bool is_suffix = step.ends_message && cursor.at_end();
  // A suffix reads a seed of zeros, which saves a multiplexer on the whole word.
  const HashSource source = is_suffix ? HashSource::seed : step.source;
  const Seed seed = is_suffix ? Seed::zero : step.seed;
  const unsigned at = static_cast<unsigned>(seed) * kSeedWords + cursor.turn.to_uint() % kSeedWords;

  Word word = 0;
  // As a tree on the two bits of `source`, the choice is one LUT a bit.
  const ap_uint<2> code = static_cast<unsigned>(source);
  if (!code[1]) {
    word = code[0] ? encoded.read() : request.read();
  } else {
    word = code[0] ? Word(seeds[at]) : digests.read();
  }
  if (is_suffix) {
    word |= Word(step.suffix);
  } else {
    if (step.stores) seeds[at] = word;
    if (step.to_reply) to_reply.write(word);
    if (step.to_aside) to_aside.write(word);
    if (step.to_message) to_message.write(word);
  }
  if (step.absorbs) to_sponge.write({word, step.job, is_suffix, step.suffix_bytes});
  cursor.advance();
}

}  // namespace kem
