// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202), chosen for each message.
//
//   in -> in_block -> staged_block -> state and theta -> out_block -> out
//         (inbox.hpp)                 (keccak.hpp)       (outbox.hpp)
//
// The next block fills the inbox and the last one leaves the outbox while the rounds run, so a
// block takes 24 cycles and a message one more. With several rounds in a cycle, the ports set the
// pace. sponge/control.hpp has the states, and a table of the cycles.
//
// The state has no multiplexer: its next value is always its rounds, plus a block that is zero
// except when one is absorbed. A message starts from a cleared state, which a round without its
// constant leaves zero.
#pragma once
#include "policies/policy.hpp"
#include "sponge/control.hpp"
#include "sponge/keccak.hpp"
#include "sponge/messages.hpp"

namespace kem {

// No block of input may have more than INPUT_WORDS, its first byte of padding included.
template <int INPUT_WORDS = kMaxRate, class Id = void, class Policy = DefaultPolicy>
void sponge(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Round = keccak::Round<INPUT_WORDS>;
  using Control = sponge_detail::Control<keccak::kRounds / Policy::keccak_rounds>;
  static Word state[keccak::kLanes];
  static Word theta[5];
  static Word in_block[INPUT_WORDS];      // zero beyond the words gathered
  static Word staged_block[INPUT_WORDS];  // zero unless it goes in now
  static Word out_block[kMaxRate];
  static sponge_detail::Inbox inbox;
  static Control control;
  static sponge_detail::Outbox outbox;
  static sponge_detail::Label label;
#pragma HLS array_partition variable=state type=complete
#pragma HLS array_partition variable=theta type=complete
#pragma HLS array_partition variable=in_block type=complete
#pragma HLS array_partition variable=staged_block type=complete
#pragma HLS array_partition variable=out_block type=complete
#pragma HLS reset variable=in_block
#pragma HLS reset variable=inbox
#pragma HLS reset variable=control
#pragma HLS reset variable=outbox
#pragma HLS reset variable=label

  const Control now = control;
  const sponge_detail::Actions does = now.decide(inbox, outbox);
  control = now.after(does, inbox);
  // Block on the input only when no work is in hand, and else poll it.
  const bool has_work = !does.starves || outbox.sending || label.valid;
  const bool receives = !inbox.full && (!has_work || !in.empty());

  // The outbox: send the word that the last firing picked, and pick the next.
  const Word picked = sponge_detail::pick_late<Id>(out_block, outbox.word);
  if (label.valid) out.write({picked, label.tag, label.resumed, label.last});
  const bool ends_block = outbox.word == outbox.final_word;
  label = {outbox.job.tag, outbox.job.resume, ends_block && outbox.ends_job, outbox.sending};
  if (outbox.sending) {
    outbox.sending = !ends_block;
    ++outbox.word;
  } else if (does.hands_over) {
    outbox.fill(now.job, now.more_blocks);
  }

  // The state: end the round that it is in, add the staged block, and begin the next round.
  Word updated[keccak::kLanes];
  keccak::Step<Round, Policy::keccak_rounds>::end(state, theta, now.step, updated);
  for (int i = 0; i < INPUT_WORDS; ++i) {
    updated[i] ^= staged_block[i];
    staged_block[i] = does.stages ? in_block[i] : Word(0);
  }
  for (int i = 0; i < kMaxRate; ++i) {
    const bool closes = now.staged && inbox.ends_message && i == rate_words(inbox.job.hash) - 1;
    updated[i] ^= Word(closes) << (kWordBits - 1);  // the last bit of pad10*1
    if (does.hands_over) out_block[i] = updated[i];
  }
  if (does.clears) {
    for (int i = 0; i < keccak::kLanes; ++i) state[i] = 0;
    for (int x = 0; x < 5; ++x) theta[x] = 0;
  } else if (does.permutes || (does.starts && !inbox.job.resume)) {
    Round::begin(updated, state, theta);
  }

  // The inbox: empty it as its block goes in, or else take a word.
  if (now.staged) {
    for (int i = 0; i < INPUT_WORDS; ++i) in_block[i] = 0;
    inbox.words = 0;
    inbox.full = false;
  } else if (receives) {
    const Chunk chunk = in.read();
    for (int i = 0; i < INPUT_WORDS; ++i) {
      if (inbox.words == i) in_block[i] = sponge_detail::padded(chunk);
    }
    inbox.accept(chunk);
  }
}

}  // namespace kem
