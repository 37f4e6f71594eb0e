// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202), chosen for each message.
//
// The next block fills an inbox and the last one leaves an outbox while the rounds run, so a block
// takes 24 cycles and a message one more.
#pragma once
#include "keccak.hpp"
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

// A message is its whole words, then a last chunk with the 0 to 7 bytes that remain.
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
    const ap_uint<8> padding = i != chunk.last_bytes ? 0 : is_xof ? 0x1f : 0x06;
    if (chunk.last && i >= chunk.last_bytes) word.range(8 * i + 7, 8 * i) = padding;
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
  HashJob job;  // its output_words counts down
  UpTo<keccak::kRounds - 1> round;
  bool active;
  bool absorbed;     // the whole message is in
  bool block_ready;  // the state is an output block
  bool more_blocks;  // and not the last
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

}  // namespace sponge_detail

template <class Id = void>
void sponge(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Word state[keccak::kLanes];
  static Word in_block[kMaxRate];  // zero beyond the words gathered
  static Word out_block[kMaxRate];
  static sponge_detail::Inbox inbox;
  static sponge_detail::Progress progress;
  static sponge_detail::Outbox outbox;
#pragma HLS array_partition variable=state type=complete
#pragma HLS array_partition variable=in_block type=complete
#pragma HLS array_partition variable=out_block type=complete
#pragma HLS reset variable=in_block
#pragma HLS reset variable=inbox
#pragma HLS reset variable=progress
#pragma HLS reset variable=outbox

  // Every decision comes from registers.
  const sponge_detail::Progress now = progress;
  const bool last_round = now.round == keccak::kRounds - 1;
  const bool needs_block = now.active && last_round && !now.absorbed;
  const bool hands_over = now.block_ready && !outbox.sending;
  const bool vacant = !now.active || (hands_over && !now.more_blocks);
  const bool starts = vacant && inbox.full;
  const bool takes_block = starts || (needs_block && inbox.full);
  const bool restarts = starts && !inbox.job.resume;
  const bool permutes =
      now.block_ready ? hands_over && now.more_blocks : now.active && (!needs_block || inbox.full);
  const bool starved = !outbox.sending && (!now.active || needs_block);
  const bool receives = !inbox.full && (starved || !in.empty());

  if (outbox.sending) {
    const bool ends_block = outbox.word == outbox.final_word;
    out.write(
        {out_block[outbox.word], outbox.job.tag, outbox.job.resume, ends_block && outbox.ends_job});
    outbox.sending = !ends_block;
    ++outbox.word;
  } else if (hands_over) {
    outbox.fill(now);
  }
  for (int i = 0; i < kMaxRate; ++i) {
    if (hands_over) out_block[i] = state[i];
  }

  Word permuted[keccak::kLanes];
  keccak::round(state, now.round, permuted);
  for (int i = 0; i < keccak::kLanes; ++i) {
    Word block = i < kMaxRate && takes_block ? in_block[i] : Word(0);
    const bool closes = takes_block && inbox.ends_message && i == rate_words(inbox.job.hash) - 1;
    block ^= Word(closes) << (kWordBits - 1);  // the last bit of pad10*1
    if (restarts || permutes) state[i] = (restarts ? Word(0) : permuted[i]) ^ block;
  }

  sponge_detail::Progress next = now;
  next.more_blocks = now.job.output_words > rate_words(now.job.hash);  // 24 rounds before its use
  if (hands_over) next.job.output_words -= rate_words(now.job.hash);
  if (starts) next.job = inbox.job;
  if (takes_block) next.absorbed = inbox.ends_message;
  if (permutes) next.round = last_round ? 0 : now.round.to_uint() + 1;
  next.active = starts || !vacant;
  next.block_ready = now.block_ready ? !hands_over : permutes && last_round && now.absorbed;
  progress = next;

  Chunk chunk{0, {}, false, 0};
  if (receives) chunk = in.read();
  const Word word = sponge_detail::padded(chunk);
  for (int i = 0; i < kMaxRate; ++i) {
    if (takes_block) {
      in_block[i] = 0;
    } else if (receives && inbox.words == i) {
      in_block[i] = word;
    }
  }
  if (takes_block) {
    inbox.words = 0;
    inbox.full = false;
  } else if (receives) {
    inbox.accept(chunk);
  }
}

}  // namespace kem
