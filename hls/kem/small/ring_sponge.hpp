// SHA-3 and SHAKE (FIPS 202) with no buffer for a block (Xing & Li, section 3.6). The first 17
// lanes of the state form a ring, or 21 for SHAKE128, whose rate is longer. Words enter and leave
// as it turns, so a block takes a cycle for each of those lanes and 24 for the rounds.
//
//   absorbing ---> coasting ---> permuting ---> squeezing ---> listening
//       ^                          |   ^          |   |          |  |
//       +------ more input --------+   +-- more --+---|--- short +  |
//       +------ the next message ---------------------+-------------+
//
// SHAKE128 only samples the matrix, so its output has a stream of its own. After each burst the
// sponge listens to sample_ntt, and gives it one more block for as long as it falls short.
#pragma once
#include "../../kernels/sponge/inbox.hpp"
#include "../../kernels/sponge/keccak.hpp"

namespace kem {
namespace small {
namespace ring_detail {

constexpr int kShortRing = rate_words(Hash::shake256);

// One flag for each phase, as each drives hundreds of flip-flops. With none, it is absorbing.
struct Control {
  bool coasting;  // turns the rest of the way, with no word
  bool permuting;
  bool squeezing;
  bool listening;

  UpTo<keccak::kRounds - 1> position;  // in the turn, or the round
  HashJob job;                         // its output_words counts down
  bool begun;                          // the message's first turn is over
  bool ended;                          // its last word is in

  bool absorbing() const {
#pragma HLS inline
    return !coasting && !permuting && !squeezing && !listening;
  }
  bool ends_rate() const {
#pragma HLS inline
    return position == rate_words(job.hash) - 1;
  }

  // After a word has gone in or out, or has only gone round.
  void turn(bool ends_words) {
#pragma HLS inline
    permuting = position == (job.hash == Hash::shake128 ? kMaxRate : kShortRing) - 1;
    begun = begun || permuting;
    coasting = !permuting && (coasting || ends_words);
    position = permuting ? 0 : position.to_uint() + 1;
  }

  void absorb(const Chunk& chunk) {
#pragma HLS inline
    turn(chunk.last || ends_rate());  // the job is known long before the shortest rate ends
    job = chunk.job;
    ended = chunk.last;
  }

  void permute() {
#pragma HLS inline
    permuting = position != keccak::kRounds - 1;
    squeezing = !permuting && ended;
    position = permuting ? position.to_uint() + 1 : 0;
  }

  void squeeze() {
#pragma HLS inline
    const bool ends_output = job.output_words == 1;
    --job.output_words;
    squeezing = !ends_output && !ends_rate();
    if (ends_output) {
      listening = job.hash == Hash::shake128;
      begun = listening;
      position = 0;
    } else {
      turn(ends_rate());
    }
  }

  // A burst is whole blocks, so the ring has come full circle.
  void hear(bool completed) {
#pragma HLS inline
    listening = false;
    permuting = begun = !completed;
    job.output_words = kMaxRate;
    job.resume = true;
  }
};

}  // namespace ring_detail

// No chunk may ask to resume, and SHAKE128's output must be whole blocks.
template <class Id = void>
void ring_sponge(hls::stream<Chunk>& in, hls::stream<bool>& completed, hls::stream<Word>& out,
                 hls::stream<Squeezed>& xof) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Round = keccak::Round<keccak::kLanes>;
  static Word state[keccak::kLanes];
  static ring_detail::Control control;
#pragma HLS array_partition variable=state type=complete
#pragma HLS reset variable=control
  const ring_detail::Control now = control;
  ring_detail::Control next = now;

  // A new message starts from zero: the ring is cleared as it turns, and the other lanes at once.
  const bool is_new = !now.begun;
  Word entering = is_new ? Word(0) : state[0];
  bool pads = now.coasting && now.ended;
  if (now.absorbing()) {
    const Chunk chunk = in.read();
    entering ^= sponge_detail::padded(chunk);
    pads = chunk.last;
    next.absorb(chunk);
  } else if (now.coasting) {
    next.turn(/*ends_words=*/true);
  } else if (now.permuting) {
    next.permute();
  } else if (now.listening) {
    next.hear(completed.read());
  } else {
    if (now.job.hash == Hash::shake128) {
      xof.write({state[0], now.job.tag, now.job.resume, now.job.output_words == 1});
    } else {
      out.write(state[0]);
    }
    next.squeeze();
  }
  entering ^= Word(pads && now.ends_rate()) << (kWordBits - 1);  // the last bit of pad10*1
  control = next;

  Word held[keccak::kLanes];
  Word theta[5];
  Word permuted[keccak::kLanes];
  Round::begin(state, held, theta);
  Round::end</*FIRST=*/0, /*EVERY=*/1>(held, theta, now.position, permuted);
  const bool is_long = next.job.hash == Hash::shake128;
  for (int i = 0; i < keccak::kLanes; ++i) {
    const bool in_ring = i < ring_detail::kShortRing || (is_long && i < kMaxRate);
    const bool is_last = i == kMaxRate - 1 || (!is_long && i == ring_detail::kShortRing - 1);
    const Word turned = is_last ? entering : state[(i + 1) % kMaxRate];
    if (is_new && !in_ring) {
      state[i] = 0;
    } else if (now.permuting || (in_ring && !now.listening)) {
      state[i] = now.permuting || i >= kMaxRate ? permuted[i] : turned;
    }
  }
}

}  // namespace small
}  // namespace kem
