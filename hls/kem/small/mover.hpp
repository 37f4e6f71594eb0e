// Owns the store, and moves a word in each firing: from the request, the store, the sponge or the
// encoder, to any of the store, the sponge, the decoder and the reply.
// A mismatch changes only which key the store keeps, never which streams move (FIPS 203, 6.3).
#pragma once
#include "../workers/findings.hpp"
#include "sequencer.hpp"

namespace kem {
namespace small {

// A move in progress.
struct Progress {
  Move move;
  UpTo<kMaxWords> left;      // of its count
  UpTo<kStoreWords - 1> at;  // goes up with each word
  bool busy;
  bool started;  // each job ends by reading the next header, but none reads the first

  void start(const Move& next, uint16_t count) {
#pragma HLS inline
    move = next;
    left = count;
    at = next.at;
    busy = left != 0;
    started = true;
  }
};

// The last chunk of a message, from a word of zeros. Two bytes of suffix are the indices of an
// entry of the matrix.
inline Word suffix_of(const Move& move) {
#pragma HLS inline
  return move.suffix_bytes == 2 ? move.suffix % kMaxK | move.suffix / kMaxK << 8 : move.suffix;
}

template <class Config>
void mover(hls::stream<Move>& moves, hls::stream<uint16_t>& words_to_skip,
           hls::stream<Answer>& answers, hls::stream<Word>& request,
           hls::stream<Word>& from_encoder, hls::stream<Word>& from_sponge,
           hls::stream<bool>& modulus_failed, hls::stream<Order>& orders,
           hls::stream<Chunk>& to_sponge, hls::stream<DecodeStep>& decoder_steps,
           hls::stream<Word>& to_decoder, hls::stream<Word>& response) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Table = Properties<Config>;
  static Word store[kStoreWords];
  static Progress progress;
  static Status header_status;
  static Findings findings;
#pragma HLS bind_storage variable=store type=ram_s2p impl=bram
#pragma HLS dependence variable=store type=inter direction=RAW dependent=true distance=(kSeedWords + 1)
#pragma HLS reset variable=store off
#pragma HLS reset variable=progress
#pragma HLS reset variable=findings
  if (!progress.busy) {
    const Move next = progress.started ? moves.read() : Move::next_header();
    uint16_t count = next.count;
    if (next.duty == Duty::skip_request) count = words_to_skip.read();
    if (next.duty == Duty::send_properties) {
      const Answer answer = answers.read();
      count = answer.words;
      header_status = answer.status;
    } else if (next.duty == Duty::read_header) {
      header_status = Status::ok;
    }
    issue(decoder_steps, next.decode);
    return progress.start(next, count);
  }
  const Move move = progress.move;
  const unsigned at = progress.at;
  const bool is_suffix = move.ends_message && progress.left == 1;
  const bool sends_properties = move.duty == Duty::send_properties;

  // The word. What has none is laid over zeros from the store, which saves a wide multiplexer.
  const Word stored = store[is_suffix || sends_properties ? kZeros : at];
  const ap_uint<2> source = static_cast<unsigned>(is_suffix ? Source::store : move.source);
  Word word = 0;  // as a tree on the two bits of `source`, the choice is one LUT a bit
  if (source[1]) {
    word = source[0] ? stored : from_sponge.read();
  } else {
    word = source[0] ? from_encoder.read() : request.read();
  }

  // The checks.
  const Findings found = findings;
  Findings next = found;
  if (move.duty == Duty::hear_modulus) next.bad_modulus = modulus_failed.read();
  if (move.duty == Duty::compare_key_hash) next.bad_key_hash |= word != stored;
  if (move.duty == Duty::compare_ciphertext) next.mismatch |= word != stored;
  findings = move.duty == Duty::send_status ? Findings{} : next;
  const Status status = found.status(header_status);
  if (move.duty == Duty::read_header) {
    const Header header = unpack_header(word.to_uint64());
    orders.write(order_for<Config>(header, check<Config>(header)));
  }

  // Where it goes.
  const bool offers = move.duty == Duty::offer_key || move.duty == Duty::offer_rejection;
  if (offers ? move.duty == Duty::offer_key || found.mismatch : move.stores && !is_suffix) {
    store[offers ? kChosenKey + at % kSeedWords : at] = word;
  }
  if (move.absorbs) {
    const Word data = is_suffix ? Word(word | suffix_of(move)) : word;
    to_sponge.write({data, move.job(), is_suffix, move.suffix_bytes % 4});
  }
  if (move.decode.count != 0) to_decoder.write(word);
  if (sends_properties) word |= Word(Rom<Table>::at(at % Table::kWords));
  if (status != Status::ok) word = 0;  // both key checks end before a job's first word leaves
  if (move.duty == Duty::send_status) word |= Word(status_word(status));
  if (move.to_reply && !is_suffix) response.write(word);

  progress.busy = progress.left != 1;
  --progress.left;
  if (!sends_properties || at % Table::kWords != Table::kWords - 1) ++progress.at;
}

}  // namespace small
}  // namespace kem
