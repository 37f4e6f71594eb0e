// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202), chosen for each message.
//
// The next block fills an inbox and the last one leaves an outbox while the rounds run, so a block
// takes 24 cycles and a message one more. With several rounds in a cycle, the ports set the pace.
// The state has no multiplexer: its next value is always its rounds, plus a block that is zero
// except when one is absorbed. A message starts from a cleared state, which a round without its
// constant leaves zero.
#pragma once
#include "policies/policy.hpp"
#include "sponge/keccak.hpp"
#include "types.hpp"

namespace kem {

enum class Hash : uint8_t { sha3_256, sha3_512, shake128, shake256 };

constexpr int rate_words(Hash hash) {
  return hash == Hash::sha3_512 ? 9 : hash == Hash::shake128 ? 21 : 17;
}
constexpr int kMaxRate = rate_words(Hash::shake128);

struct HashJob {
  Hash hash;
  uint8_t output_words;  // at least one
  bool resume;           // absorb nothing, and squeeze on from the block after the last output
  uint8_t tag;           // returned with the output
};

// A message is its whole words, then a last chunk with the 0 to 7 bytes that remain and zeros
// above.
struct Chunk {
  Word data;
  HashJob job;  // the same in all of a message's chunks
  bool last;
  ap_uint<3> last_bytes;
};

struct Squeezed {
  Word data;
  uint8_t tag;
  bool resumed;
  bool last;
};

namespace sponge_detail {

// The domain bits and the first bit of pad10*1 follow the message (FIPS 202, B.2).
inline Word padded(const Chunk& chunk) {
#pragma HLS inline
  const bool is_xof = chunk.job.hash == Hash::shake128 || chunk.job.hash == Hash::shake256;
  Word word = chunk.data;
  for (int i = 0; i < 8; ++i) {
    if (chunk.last && i == chunk.last_bytes) word |= Word(is_xof ? 0x1f : 0x06) << 8 * i;
  }
  return word;
}

// The block being gathered.
struct Inbox {
  HashJob job;
  UpTo<kMaxRate> words;
  bool full;
  bool ends_message;

  void accept(const Chunk& chunk) {
#pragma HLS inline
    job = chunk.job;
    full = chunk.last || words == rate_words(chunk.job.hash) - 1;
    ends_message = chunk.last;
    ++words;
  }
};

// The message in the state.
struct Progress {
  HashJob job;                 // its output_words counts down
  UpTo<keccak::kRounds> step;  // past the last between messages
  bool active;
  bool absorbed;     // the whole message is in
  bool more_blocks;  // of output, after this one
  bool staged;       // the inbox's block goes in now
};

// The block being sent.
struct Outbox {
  HashJob job;
  UpTo<kMaxRate - 1> word;
  UpTo<kMaxRate - 1> final_word;
  bool sending;
  bool ends_job;

  void fill(const Progress& from) {
#pragma HLS inline
    job = from.job;
    word = 0;
    final_word = (from.more_blocks ? rate_words(from.job.hash) : from.job.output_words) - 1;
    sending = true;
    ends_job = !from.more_blocks;
  }
};

// Picks a word of a block over two firings, which takes six LUTs a bit where one multiplexer takes
// ten: first a word from one group of four, with zero from the others, and then all of those.
template <class Id>
Word pick_late(const Word (&block)[kMaxRate], unsigned index) {
#pragma HLS inline
  constexpr int groups = (kMaxRate + 3) / 4;
  static Word picked[groups];
#pragma HLS array_partition variable=picked type=complete
  Word earlier = 0;
  for (unsigned group = 0; group < groups; ++group) {
    earlier |= picked[group];
    const Word word = block[4 * group + (4 * group + 4 <= kMaxRate ? index % 4 : 0)];
    picked[group] = index / 4 == group ? word : Word(0);
  }
  return earlier;
}

// The rest of the word that is being picked.
struct Label {
  uint8_t tag;
  bool resumed;
  bool last;
  bool valid;
};

}  // namespace sponge_detail

// No block of input may have more than INPUT_WORDS, its first byte of padding included.
template <int INPUT_WORDS = kMaxRate, class Id = void, class Policy = DefaultPolicy>
void sponge(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Round = keccak::Round<INPUT_WORDS>;
  constexpr int steps = keccak::kRounds / Policy::keccak_rounds;
  static Word state[keccak::kLanes];
  static Word theta[5];
  static Word in_block[INPUT_WORDS];      // zero beyond the words gathered
  static Word staged_block[INPUT_WORDS];  // zero unless it goes in now
  static Word out_block[kMaxRate];
  static sponge_detail::Inbox inbox;
  static sponge_detail::Progress progress;
  static sponge_detail::Outbox outbox;
  static sponge_detail::Label label;
#pragma HLS array_partition variable=state type=complete
#pragma HLS array_partition variable=theta type=complete
#pragma HLS array_partition variable=in_block type=complete
#pragma HLS array_partition variable=staged_block type=complete
#pragma HLS array_partition variable=out_block type=complete
#pragma HLS reset variable=in_block
#pragma HLS reset variable=inbox
#pragma HLS reset variable=progress
#pragma HLS reset variable=outbox
#pragma HLS reset variable=label

  // Every decision comes from registers.
  const sponge_detail::Progress now = progress;
  const bool last_step = now.step == steps - 1;
  const bool hands_over = last_step && now.absorbed && !outbox.sending;
  const bool vacates = !now.active || (hands_over && !now.more_blocks);
  const bool wants_block = vacates || (!now.absorbed && now.step >= steps - 2);
  const bool stages = wants_block && inbox.full && !now.staged;
  const bool clears = stages && vacates && !inbox.job.resume;
  const bool starts = now.staged && !now.active;
  const bool permutes = now.active && (!last_step || hands_over || now.staged);
  const bool starved =
      !outbox.sending && !label.valid && (!now.active || (last_step && !now.absorbed));
  const bool receives = !inbox.full && (starved || !in.empty());

  const Word picked = sponge_detail::pick_late<Id>(out_block, outbox.word);
  if (label.valid) out.write({picked, label.tag, label.resumed, label.last});
  const bool ends_block = outbox.word == outbox.final_word;
  label = {outbox.job.tag, outbox.job.resume, ends_block && outbox.ends_job, outbox.sending};
  if (outbox.sending) {
    outbox.sending = !ends_block;
    ++outbox.word;
  } else if (hands_over) {
    outbox.fill(now);
  }

  Word updated[keccak::kLanes];
  keccak::Step<Round, Policy::keccak_rounds>::end(state, theta, now.step, updated);
  for (int i = 0; i < INPUT_WORDS; ++i) {
    updated[i] ^= staged_block[i];
    staged_block[i] = stages ? in_block[i] : Word(0);
  }
  for (int i = 0; i < kMaxRate; ++i) {
    const bool closes = now.staged && inbox.ends_message && i == rate_words(inbox.job.hash) - 1;
    updated[i] ^= Word(closes) << (kWordBits - 1);  // the last bit of pad10*1
    if (hands_over) out_block[i] = updated[i];
  }
  if (clears) {
    for (int i = 0; i < keccak::kLanes; ++i) state[i] = 0;
    for (int x = 0; x < 5; ++x) theta[x] = 0;
  } else if (permutes || (starts && !inbox.job.resume)) {
    Round::begin(updated, state, theta);
  }

  sponge_detail::Progress next = now;
  next.more_blocks = now.job.output_words > rate_words(now.job.hash);  // a block before its use
  if (hands_over) next.job.output_words -= rate_words(now.job.hash);
  if (starts) next.job = inbox.job;
  if (now.staged) next.absorbed = inbox.ends_message;
  if (permutes || starts) next.step = last_step || starts ? 0 : now.step.to_uint() + 1;
  next.active = starts || !vacates;
  if (!next.active) next.step = steps;
  next.staged = stages;
  progress = next;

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
