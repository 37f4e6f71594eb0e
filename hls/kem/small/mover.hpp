// Owns the store, and moves a word in each firing: from the request, the store, the sponge or the
// encoder, to any of the store, the sponge, the decoder and the reply.
// A mismatch changes only which key the store keeps, never which streams move (FIPS 203, 6.3).
#pragma once
#include "stepper.hpp"

namespace kem {
namespace small {

// The last chunk of a message, from a word of zeros. Two bytes of suffix are the indices of an
// entry of the matrix.
inline Word suffix_of(const Move& move) {
#pragma HLS inline
  return move.suffix_bytes == 2 ? move.suffix % kMaxK | move.suffix / kMaxK << 8 : move.suffix;
}

template <class Config>
void mover(hls::stream<Transfer>& transfers, hls::stream<Word>& request,
           hls::stream<Word>& from_encoder, hls::stream<Word>& from_sponge,
           hls::stream<bool>& modulus_failed, hls::stream<Order>& orders,
           hls::stream<Chunk>& to_sponge, hls::stream<Word>& to_decoder,
           hls::stream<Word>& response) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Word store[kStoreWords];
  static Findings findings;
#pragma HLS bind_storage variable=store type=ram_s2p impl=bram
#pragma HLS dependence variable=store type=inter direction=RAW dependent=true distance=kSeedWords
#pragma HLS reset variable=store off
#pragma HLS reset variable=findings
  const Transfer transfer = transfers.read();
  const Move move = transfer.move;
  const unsigned at = move.at % kStoreWords;

  // The word.
  const Word stored = store[at];
  const ap_uint<2> source = static_cast<unsigned>(move.source);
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
  const Status status = found.status(transfer.status);
  if (move.duty == Duty::read_header) {
    const Header header = unpack_header(word.to_uint64());
    orders.write(order_for<Config>(header, check<Config>(header)));
  }

  // Where it goes.
  const bool offers = move.duty == Duty::offer_key || move.duty == Duty::offer_rejection;
  if (offers ? move.duty == Duty::offer_key || found.mismatch : move.stores) {
    store[offers ? kChosenKey + at % kSeedWords : at] = word;
  }
  if (move.absorbs) {
    const Word data = move.ends_message ? Word(word | suffix_of(move)) : word;
    to_sponge.write({data, move.job(), move.ends_message, move.suffix_bytes % 4});
  }
  if (move.decode.count != 0) to_decoder.write(word);
  if (move.duty == Duty::send_properties) word |= Word(Rom<Properties<Config>>::at(move.suffix));
  if (status != Status::ok) word = 0;  // both key checks end before a job's first word leaves
  if (move.duty == Duty::send_status) word |= Word(status_word(status));
  if (move.to_reply) response.write(word);
}

}  // namespace small
}  // namespace kem
