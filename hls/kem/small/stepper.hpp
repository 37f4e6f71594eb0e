// Cuts each move into moves of one word. The mover waits on many streams, and with the counting
// done here, its stalls end at one FIFO.
#pragma once
#include "../workers/findings.hpp"
#include "sequencer.hpp"

namespace kem {
namespace small {

struct Transfer {
  Move move;      // `ends_message` only if it is the suffix; with properties, `suffix` says which
  Status status;  // of the job's header
};

template <class Config>
void stepper(hls::stream<Move>& moves, hls::stream<uint16_t>& words_to_skip,
             hls::stream<Answer>& answers, hls::stream<DecodeStep>& decoder_steps,
             hls::stream<Transfer>& transfers) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Move move;
  static UpTo<kMaxWords> left = 0;  // of its count
  static UpTo<kStoreWords - 1> at = 0;
  static Status status = Status::ok;
  static bool busy = false;
  static bool started =
      false;  // each job ends by reading the next header, but none reads the first
#pragma HLS reset variable=busy
#pragma HLS reset variable=started
  if (!busy) {
    const Move next = started ? moves.read() : Move::next_header();
    Answer answer{next.count, next.duty == Duty::read_header ? Status::ok : status};
    if (next.duty == Duty::skip_request) answer.words = words_to_skip.read();
    if (next.duty == Duty::send_properties) answer = answers.read();
    issue(decoder_steps, next.decode);
    move = next;
    left = answer.words;
    at = next.at;
    status = answer.status;
    busy = answer.words != 0;
    started = true;
    return;
  }

  // A suffix or a property is laid over zeros from the store, which saves a wide multiplexer.
  constexpr unsigned last_property = Properties<Config>::kWords - 1;
  const unsigned property = at.to_uint() & last_property;
  const bool sends_properties = move.duty == Duty::send_properties;
  Move one = move;
  one.ends_message = move.ends_message && left == 1;
  one.at = one.ends_message || sends_properties ? kZeros : at.to_uint();
  one.suffix = sends_properties ? property : move.suffix % kSuffixes;
  if (one.ends_message) {
    one.source = Source::store;
    one.stores = one.to_reply = false;
  }
  one.decode.count = move.decode.count != 0 && !one.ends_message ? 1 : 0;
  transfers.write({one, status});

  busy = left != 1;
  --left;
  if (!sends_properties || property != last_property) ++at;
}

}  // namespace small
}  // namespace kem
