// SHA-256 and SHA-512 (FIPS 180-4) on the sponge's streams, for messages of under 2^29 bytes. Of a
// job they heed only the tag: the answer is always the whole digest.
//
//     pad -> a block's FIFO -> schedule -> compress
//
// A block takes a cycle to load, its rounds, and a cycle to add to the hash value. A round takes
// one cycle in SHA-256 and two in SHA-512.
#pragma once
#include "policies/rom.hpp"
#include "sha2/sha2_functions.hpp"
#include "sponge.hpp"

namespace kem {
namespace sha2 {

// The last of a block's units says whether the block ends its message.
template <class Spec>
struct Labelled {
  typename Spec::Unit unit;
  uint8_t tag;
  bool ends_message;
};

// The message with the one bit that follows it, the first byte highest.
inline Word marked(const Chunk& chunk) {
#pragma HLS inline
  Word word = chunk.data;
  for (int i = 0; i < 8; ++i) {
    if (chunk.last && i == chunk.last_bytes) word |= Word(0x80) << 8 * i;
  }
  return bytes_reversed(word);
}

struct Padding {
  UpTo<kBlockUnits - 1> position;
  ap_uint<26> whole_words;
  ap_uint<3> last_bytes;
  uint8_t tag;
  bool absorbed;  // the last chunk is in
  bool closes;    // this unit is the length
};

// Section 5.1. The length has a block's last two units, and fits the second.
template <class Spec, class Id>
void pad(hls::stream<Chunk>& in, hls::stream<Labelled<Spec>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Unit = typename Spec::Unit;
  constexpr bool has_halves = Unit::width < kWordBits;
  static Padding padding;
  static Unit second_half = 0;
#pragma HLS reset variable=padding
#pragma HLS reset variable=second_half

  const Padding now = padding;
  Padding next = now;
  Word word = 0;
  if (!now.absorbed && !(has_halves && now.position[0])) {
    const Chunk chunk = in.read();
    word = marked(chunk);
    if (!chunk.last) ++next.whole_words;
    next.last_bytes = chunk.last_bytes;
    next.tag = chunk.job.tag;
    next.absorbed = chunk.last;
  }
  const Unit length = Unit((now.whole_words, now.last_bytes)) << 3;
  const Unit unit = Unit(word >> (kWordBits - Unit::width)) | second_half;
  out.write({now.closes ? length : unit, now.tag, now.closes});
  second_half = has_halves ? Unit(word) : Unit(0);

  ++next.position;
  next.closes = now.absorbed && now.position == kBlockUnits - 2;
  if (now.closes) {
    next.whole_words = 0;
    next.absorbed = false;
  }
  padding = next;
}

// W_t + K_t for each round (6.2.2, step 1). Each of W_t's three additions has a firing of its own.
template <class Spec, class Id>
void schedule(hls::stream<Labelled<Spec>>& in, hls::stream<Labelled<Spec>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Unit = typename Spec::Unit;
  constexpr int kept = 13;
  static UpTo<Spec::rounds - 1> round = 0;
  static Labelled<Spec> latest;
  static Unit earlier[kept];  // W_(t-1) first
  static Unit sums[3];        // two terms of W_(t+2), three of W_(t+1), and W_t
#pragma HLS array_partition variable=earlier type=complete
#pragma HLS array_partition variable=sums type=complete
#pragma HLS reset variable=round
  // The reset keeps it out of shift-register LUTs, which are too slow to feed an adder.
#pragma HLS reset variable=earlier

  Unit w = sums[2];
  Labelled<Spec> label = latest;
  if (round < kBlockUnits) {
    label = in.read();
    w = label.unit;
  }
  const Unit constant = Rom<RoundConstants<Spec>>::at(round);
  out.write({w + constant, label.tag, label.ends_message});

  sums[2] = sums[1] + Spec::SmallSigma1::of(earlier[0]);
  sums[1] = sums[0] + earlier[4];
  sums[0] = earlier[12] + Spec::SmallSigma0::of(earlier[11]);
  for (int i = kept - 1; i > 0; --i) earlier[i] = earlier[i - 1];
  earlier[0] = w;
  latest = label;
  round = round == Spec::rounds - 1 ? 0 : round.to_uint() + 1;
}

// A sum whose carries have yet to run.
template <class Unit>
struct CarrySave {
  Unit bits;
  Unit carries;

  CarrySave plus(Unit x) const {
#pragma HLS inline
    return {bits ^ carries ^ x, majority(bits, carries, x) << 1};
  }
  Unit total() const {
#pragma HLS inline
    return bits + carries;
  }
};

// The next a and e (6.2.2, step 3).
template <class Spec>
struct RoundSums {
  using Unit = typename Spec::Unit;
  CarrySave<Unit> a;
  CarrySave<Unit> e;

  // `head_start` is h + K_t + W_t.
  static RoundSums of(const Unit (&v)[kStateUnits], Unit head_start) {
#pragma HLS inline
    const CarrySave<Unit> t1 =
        CarrySave<Unit>{head_start, choice(v[4], v[5], v[6])}.plus(Spec::BigSigma1::of(v[4]));
    return {t1.plus(majority(v[0], v[1], v[2])).plus(Spec::BigSigma0::of(v[0])), t1.plus(v[3])};
  }
};

enum class Phase : uint8_t { load, round, last_round, add, send };

template <class Spec>
struct Progress {
  static constexpr int kDigestWords = kStateUnits * Spec::Unit::width / kWordBits;
  Phase phase;
  UpTo<Spec::rounds - 2> round;
  UpTo<kDigestWords - 1> word;
  bool saves;  // this firing only forms a round's carry-save sums

  bool sends_last() const {
#pragma HLS inline
    return word == kDigestWords - 1;
  }

  Progress next(bool ends_message) const {
#pragma HLS inline
    Progress then = *this;
    then.saves = Spec::carries_late && !saves && (phase == Phase::load || phase == Phase::round);
    if (saves) return then;
    if (phase == Phase::load) {
      then.phase = Phase::round;
      then.round = 0;
    } else if (phase == Phase::round) {
      if (round == Spec::rounds - 2) then.phase = Phase::last_round;
      ++then.round;
    } else if (phase == Phase::last_round) {
      then.phase = Phase::add;
    } else if (phase == Phase::add) {
      then.phase = ends_message ? Phase::send : Phase::load;
    } else {
      if (sends_last()) then.phase = Phase::load;
      ++then.word;
    }
    return then;
  }
};

template <class Unit>
Word digest_word(const Unit (&hash)[kStateUnits], unsigned index) {
#pragma HLS inline
  constexpr int units = kWordBits / Unit::width;
  Word word = 0;
  for (int i = 0; i < units; ++i) {
    word |= Word(bytes_reversed(hash[units * index + i])) << Unit::width * i;
  }
  return word;
}

// 6.2.2, steps 2 to 4. W_t + K_t is read a round early, and added to what will be h.
template <class Spec, class Id>
void compress(hls::stream<Labelled<Spec>>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Unit = typename Spec::Unit;
  static Progress<Spec> progress;
  static Unit hash[kStateUnits] = {initial_value<Spec>(0), initial_value<Spec>(1),
                                   initial_value<Spec>(2), initial_value<Spec>(3),
                                   initial_value<Spec>(4), initial_value<Spec>(5),
                                   initial_value<Spec>(6), initial_value<Spec>(7)};
  static Unit working[kStateUnits];  // a to h
  static Labelled<Spec> head_start;
  static RoundSums<Spec> saved;
#pragma HLS array_partition variable=hash type=complete
#pragma HLS array_partition variable=working type=complete
#pragma HLS reset variable=progress
#pragma HLS reset variable=hash

  const Progress<Spec> now = progress;
  const bool loads = now.phase == Phase::load;
  const bool mixes = !now.saves && (now.phase == Phase::round || now.phase == Phase::last_round);
  const RoundSums<Spec> fresh = RoundSums<Spec>::of(working, head_start.unit);
  const RoundSums<Spec> sums = Spec::carries_late ? saved : fresh;
  saved = fresh;
  progress = now.next(head_start.ends_message);

  if (now.phase == Phase::send) {
    out.write({digest_word(hash, now.word), head_start.tag, false, now.sends_last()});
  } else if (loads || (mixes && now.phase == Phase::round)) {
    const Labelled<Spec> w = in.read();
    head_start = {w.unit + (loads ? hash[7] : working[6]), w.tag, w.ends_message};
  }

  if (loads) {
    for (int i = 0; i < kStateUnits; ++i) working[i] = hash[i];
  } else if (mixes) {
    for (int i = kStateUnits - 1; i > 0; --i) working[i] = i == 4 ? sums.e.total() : working[i - 1];
    working[0] = sums.a.total();
  } else if (now.phase == Phase::add) {
    for (int i = 0; i < kStateUnits; ++i) hash[i] += working[i];
  } else if (now.phase == Phase::send && now.sends_last()) {
    for (int i = 0; i < kStateUnits; ++i) hash[i] = initial_value<Spec>(i);
  }
}

}  // namespace sha2

// Spec is Sha256 or Sha512.
template <class Spec, class Id = void>
void sha2_hash(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline
  hls_thread_local hls::stream<sha2::Labelled<Spec>> padded;
  hls_thread_local hls::stream<sha2::Labelled<Spec>> scheduled;
#pragma HLS stream variable=padded depth=sha2::kBlockUnits
#pragma HLS stream variable=scheduled depth=(Spec::carries_late ? 1 : 2)
  hls_thread_local hls::task sha2_pad(sha2::pad<Spec, Id>, in, padded);
  hls_thread_local hls::task sha2_schedule(sha2::schedule<Spec, Id>, padded, scheduled);
  hls_thread_local hls::task sha2_compress(sha2::compress<Spec, Id>, scheduled, out);
}

}  // namespace kem
