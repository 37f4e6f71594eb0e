// The key stream of AES-256 in counter mode (SP 800-38A) on the sponge's streams, a word a cycle.
//
// A message's four whole words are the key, and its last chunk begins a nonce of 12 bytes. The
// counter follows in four bytes, big-endian and from zero. A job that resumes is a last chunk
// alone: its data is ignored, and the stream goes on at the next word.
//
// A block goes twice round a ring of seven rounds, with its keys beside it, so a new key costs no
// time. As seven is odd, the blocks that come round fall between those that enter.
#pragma once
#include "aes/aes_round.hpp"
#include "sponge.hpp"

namespace kem {
namespace aes {

constexpr int kKeyWords = 4;
constexpr int kRingRounds = kRounds / 2;

// Which of a block's two words are wanted, and how to label them.
struct Delivery {
  uint8_t tag;
  bool resumed;
  bool first;
  bool second;
  bool ends_job;
};

struct Request {
  Word key[kKeyWords];
  Word nonce;
  ap_uint<32> counter;
  Delivery delivery;
};

struct Progress {
  HashJob job;  // its output_words counts down
  ap_uint<32> counter;
  bool halfway;  // the first word of this counter's block has been sent
  bool busy;
};

template <class Id>
void count(hls::stream<Chunk>& in, hls::stream<Request>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Word key[kKeyWords];
  static Word nonce;
  static Progress progress;
#pragma HLS array_partition variable=key type=complete
#pragma HLS reset variable=progress

  const Progress now = progress;
  Progress next = now;
  if (now.busy) {
    const bool is_one_left = now.job.output_words == 1;
    const bool second = now.halfway || !is_one_left;
    const bool ends_job = is_one_left || (!now.halfway && now.job.output_words == 2);
    const Delivery delivery{now.job.tag, now.job.resume, !now.halfway, second, ends_job};
    out.write({{key[0], key[1], key[2], key[3]}, nonce, now.counter, delivery});
    next.job.output_words -= now.halfway ? 1 : 2;
    if (second) ++next.counter;
    next.halfway = !second;
    next.busy = !ends_job;
  } else {
    const Chunk chunk = in.read();
    next.job = chunk.job;
    next.busy = chunk.last;
    if (!chunk.last) {
      for (int i = 0; i < kKeyWords; ++i) key[i] = i + 1 < kKeyWords ? key[i + 1] : chunk.data;
    } else if (!chunk.job.resume) {
      nonce = chunk.data;
      next.counter = 0;
      next.halfway = false;
    }
  }
  progress = next;
}

inline Block block_of(Word first, Word second) {
#pragma HLS inline
  return {{first.to_uint(), Word(first >> 32).to_uint(), second.to_uint(),
           Word(second >> 32).to_uint()}};
}

inline Word word_of(const Block& block, int index) {
#pragma HLS inline
  return Word(block.lane[2 * index + 1]) << 32 | block.lane[2 * index];
}

// A block before one of the ring's rounds.
struct Slot {
  Block state;
  Keys keys;
  Delivery delivery;

  static Slot entering(const Request& request) {
#pragma HLS inline
    const Keys keys{block_of(request.key[0], request.key[1]),
                    block_of(request.key[2], request.key[3])};
    Block input = block_of(request.nonce, 0);
    for (int bit = 0; bit < 32; bit += 8) {
      input.lane[3] = input.lane[3] << 8 | (request.counter.to_uint() >> bit & 0xff);
    }
    return {add_key(input, keys.previous), keys, request.delivery};
  }

  // After round `place` + 1, or seven more. `substituted` is sub_and_shift(state).
  Slot advanced(const Block& substituted, int place, bool second_lap) const {
#pragma HLS inline
    const bool is_even_place = place % 2 == 0;
    const int odd_round = place + 1 + (is_even_place ? 0 : kRingRounds);
    return {add_key(mix_columns(substituted), keys.current),
            keys.next(is_even_place != second_lap, 1 << odd_round / 2), delivery};
  }
};

// Bit i of a lap is set if slot i holds a block on that lap.
struct Traffic {
  ap_uint<kRingRounds> first_lap;
  ap_uint<kRingRounds> second_lap;
  ap_uint<2> outbox;
  bool busy;
};

template <class Id>
void encrypt(hls::stream<Request>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  constexpr int end = kRingRounds - 1;
  static Slot slots[kRingRounds];
  static Squeezed outbox[2];
  static Traffic traffic;
#pragma HLS array_partition variable=slots type=complete
#pragma HLS array_partition variable=outbox type=complete
#pragma HLS reset variable=traffic

  // Blocks keep two firings apart, so that each has time to leave.
  const Traffic now = traffic;
  const bool comes_round = now.first_lap[end];
  const bool leaves = now.second_lap[end];
  const bool enters = !comes_round && !now.first_lap[0] && (!now.busy || !in.empty());
  const Squeezed leaving = outbox[0];

  const Slot last = slots[end];
  const Block substituted = sub_and_shift(last.state);
  const Block result = add_key(substituted, last.keys.current);  // round 14 does not mix
  const Delivery to = last.delivery;
  const Squeezed first{word_of(result, 0), to.tag, to.resumed, !to.second};
  outbox[0] = leaves ? first : outbox[1];
  outbox[1] = {word_of(result, 1), to.tag, to.resumed, to.ends_job};

  for (int i = end - 1; i >= 0; --i) {
    slots[i + 1] = slots[i].advanced(sub_and_shift(slots[i].state), i, now.second_lap[i]);
  }
  Slot start = last.advanced(substituted, end, false);
  if (enters) start = Slot::entering(in.read());
  slots[0] = start;
  if (now.outbox[0]) out.write(leaving);

  Traffic next = now;
  next.first_lap = now.first_lap << 1 | ap_uint<1>(enters);
  next.second_lap = now.second_lap << 1 | ap_uint<1>(comes_round);
  next.outbox = leaves ? (ap_uint<1>(to.second), ap_uint<1>(to.first)) : now.outbox >> 1;
  next.busy = enters || now.first_lap != 0 || now.second_lap != 0 || now.outbox[1];
  traffic = next;
}

}  // namespace aes

template <class Id = void>
void aes_ctr(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline
  // A depth of one passes a block in two cycles, and takes no LUT.
  hls_thread_local hls::stream<aes::Request> requests;
#pragma HLS stream variable=requests depth=1
  hls_thread_local hls::task aes_count(aes::count<Id>, in, requests);
  hls_thread_local hls::task aes_encrypt(aes::encrypt<Id>, requests, out);
}

}  // namespace kem
