// The state machine of the message that is in the Keccak state.
//
// A block goes in over two firings: one *stages* it, which copies it from the inbox to a register,
// and the next adds that register to the state. Here message A has two blocks of input and one of
// output, B is ready behind it, and a step is one round:
//
//   cycle    phase      step    action              what happens
//   0        idle               stages, clears      the state becomes zero
//   1        idle               starts              A's first block goes in; the inbox is free
//   2..23    absorbing  0..21   permutes            A's second block fills the inbox
//   24       absorbing  22      permutes, stages
//   25       absorbing  23      permutes            the last round, plus A's second block
//   26..48   squeezing  0..22   permutes            B's first block fills the inbox
//   49       squeezing  23      hands_over, stages, clears
//   50       idle               starts              B's first block goes in; A's output is sent
//
// The machine waits only when idle or in a last step: for a block while it absorbs, and for the
// outbox while it squeezes. If more output is due after a hand-over, it squeezes on from step 0.
// A job that resumes is staged and started like any other, but leaves the state as it is.
#pragma once
#include "inbox.hpp"
#include "keccak.hpp"
#include "outbox.hpp"

namespace kem {
namespace sponge_detail {

// The phases. An enum would take eight flip-flops, and eight inputs to decode.
using Phase = ap_uint<2>;
constexpr int kIdle = 0;       // no message is in the state
constexpr int kAbsorbing = 1;  // another block of input follows this permutation
constexpr int kSqueezing = 2;  // a block of output follows this permutation

// What one firing does.
struct Actions {
  bool stages;      // copies the inbox's block, to go in with the next firing
  bool clears;      // the state, for a new message
  bool starts;      // a job, with its first block
  bool permutes;    // does a step
  bool hands_over;  // a block of output to the outbox
  bool finishes;    // that block is the job's last
  bool starves;     // the state can do nothing without more input
};

// A permutation is STEPS steps.
template <int STEPS>
struct Control {
  Phase phase;
  HashJob job;                 // its output_words counts down
  UpTo<keccak::kRounds> step;  // STEPS when idle, whose round constant is zero
  bool more_blocks;            // of output, after this one
  bool staged;                 // the inbox's block goes in now

  // From registers alone, as each of these drives hundreds of flip-flops.
  Actions decide(const Inbox& inbox, const Outbox& outbox) const {
#pragma HLS inline
    const bool last_step = step == STEPS - 1;
    const bool block_waits = inbox.full && !staged;
    Actions does{};
    if (phase == kIdle) {
      does.stages = block_waits;
      does.clears = does.stages && !inbox.job.resume;
      does.starts = staged;
      does.starves = true;
    } else if (phase == kAbsorbing) {
      does.stages = block_waits && step >= STEPS - 2;
      does.permutes = !last_step || staged;
      does.starves = last_step;
    } else {
      does.hands_over = last_step && !outbox.sending;
      does.permutes = !last_step || does.hands_over;
      does.finishes = does.hands_over && !more_blocks;
      does.stages = block_waits && does.finishes;
      does.clears = does.stages && !inbox.job.resume;
    }
    return does;
  }

  Control after(const Actions& does, const Inbox& inbox) const {
#pragma HLS inline
    Control next = *this;
    next.staged = does.stages;
    if (staged) next.phase = inbox.ends_message ? kSqueezing : kAbsorbing;
    if (does.finishes) next.phase = kIdle;

    if (does.permutes) next.step = step == STEPS - 1 ? 0 : step.to_uint() + 1;
    if (does.starts) next.step = 0;
    if (next.phase == kIdle) next.step = STEPS;

    // This lags the count by a firing, and is not used until the permutation ends.
    next.more_blocks = job.output_words > rate_words(job.hash);
    if (does.hands_over) next.job.output_words -= rate_words(job.hash);
    if (does.starts) next.job = inbox.job;
    return next;
  }
};

}  // namespace sponge_detail
}  // namespace kem
