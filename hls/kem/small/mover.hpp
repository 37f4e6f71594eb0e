// Owns the store, and moves a word in each firing: from the request, the store, the sponge or the
// encoder, to any of the store, the sponge, the decoder and the reply.
// A mismatch changes only which key the store keeps, never which streams move (FIPS 203, 6.3).
#pragma once
#include "../workers/findings.hpp"
#include "sequencer.hpp"

namespace kem {
namespace small {

template <class Config>
void mover(hls::stream<Move>& moves, hls::stream<Word>& request, hls::stream<Word>& from_encoder,
           hls::stream<Word>& from_sponge, hls::stream<bool>& modulus_failed,
           hls::stream<Order>& orders, hls::stream<Chunk>& to_sponge,
           hls::stream<DecodeStep>& decoder_steps, hls::stream<Word>& to_decoder,
           hls::stream<Word>& response) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static constexpr Properties<Config> properties{};
  static Word store[kStoreWords];
  static Move move;
  static UpTo<kMaxWords> left = 0;    // of the move's count
  static UpTo<kStoreWords - 1> at;    // goes up with each word
  static bool busy = false;
  static bool started = false;  // each job ends by reading the next header, but none reads the first
  static Findings findings;
  static Status header_status;
#pragma HLS bind_storage variable=store type=ram_s2p impl=bram
#pragma HLS dependence variable=store type=inter direction=RAW dependent=true distance=(kSeedWords + 1)
#pragma HLS reset variable=store off
#pragma HLS reset variable=busy
#pragma HLS reset variable=started
#pragma HLS reset variable=findings
  if (!busy) {
    const Move next = started ? moves.read() : Move::next_header();
    if (next.decode.count != 0) decoder_steps.write(next.decode);
    move = next;
    left = next.count;
    at = next.at;
    busy = started = true;
    return;
  }

  // A suffix is laid over zeros from the store, which saves a multiplexer on the whole word.
  const bool is_suffix = move.ends_message && left == 1;
  const bool is_zero = is_suffix || move.duty == Duty::send_properties;
  const Word stored = store[is_zero ? kZeros : at.to_uint()];
  const ap_uint<2> source = static_cast<unsigned>(is_suffix ? Source::store : move.source);
  Word word = 0;  // as a tree on the two bits of `source`, the choice is one LUT a bit
  if (!source[1]) {
    word = source[0] ? from_encoder.read() : request.read();
  } else {
    word = source[0] ? stored : from_sponge.read();
  }
  const Findings found = findings;
  Findings next = found;
  if (move.duty == Duty::hear_modulus) next.bad_modulus = modulus_failed.read();
  if (move.duty == Duty::compare_key_hash) next.bad_key_hash |= word != stored;
  if (move.duty == Duty::compare_ciphertext) next.mismatch |= word != stored;
  findings = move.duty == Duty::send_status ? Findings{} : next;

  const bool offers = move.duty == Duty::offer_key || move.duty == Duty::offer_rejection;
  const bool chosen = move.duty == Duty::offer_key || found.mismatch;
  if (offers ? chosen : move.stores && !is_suffix) {
    store[offers ? kChosenKey + at.to_uint() % kSeedWords : at.to_uint()] = word;
  }
  if (move.absorbs) {
    to_sponge.write({word | Word(is_suffix ? move.suffix : 0), move.job, is_suffix,
                     move.suffix_bytes});
  }
  if (move.decode.count != 0) to_decoder.write(word);

  const Status status = found.status(header_status);
  Word sent = word;
  if (move.duty == Duty::send_properties && at < Properties<Config>::kCount) {
    sent |= Word(properties.words[at.to_uint() % 16]);
  }
  if (status != Status::ok) sent = 0;  // both key checks end before a job's first word leaves
  if (move.duty == Duty::send_status) sent |= Word(status_word(status));
  if (move.to_reply && !is_suffix) response.write(sent);

  if (move.duty == Duty::read_header) {
    const Header header = unpack_header(word.to_uint64());
    const Status verdict = check<Config>(header);
    header_status = verdict;
    orders.write(order_for<Config>(header, verdict));
  }
  busy = left != 1;
  --left;
  if (move.duty != Duty::send_properties || at != Properties<Config>::kCount) ++at;
}

}  // namespace small
}  // namespace kem
