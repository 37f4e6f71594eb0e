// A job's steps for the small network, built at compile time from ../program/algorithms.hpp.
//
// It has the verbs of the streaming network's Program. There all workers run at once; here one
// mover does one thing at a time, so a verb may put its work off until the data is needed:
//
// - A byte string is moved only when something reads it. Until then it is a Place.
// - An addend is sampled when its row is multiplied, and so is a row of the matrix.
// - An encoded polynomial is fetched once the arithmetic has been given its next work.
#pragma once
#include "steps.hpp"

namespace kem {
namespace small {

constexpr int kMaxMoves = 128;  // in one job

// Words of the request, or above kMade, words that the job has made.
struct Place {
  int offset;
  int words;
};
constexpr int kMade = 1024;

// A polynomial that the decoder is to make: noise with this nonce, or the ciphertext at this place.
struct Polynomial {
  FeedStep feed;
  int width;
  int nonce;
  Place place;
};

class Program {
 public:
  Plan plan;
  Parameters set;
  Column<Move, kMaxMoves> moves;
  Column<Pass> passes;

  constexpr explicit Program(Parameters parameters) : plan{}, set(parameters), moves{}, passes{} {
    plan.takes_turns = true;
  }

  // ---- The request, in its order. These only note where its fields are.

  constexpr void receive_for_hash(int words) { request_words += words; }
  constexpr void receive_ciphertext() {
    next_decoded = next_compared = request_words;
    request_words += set.ciphertext_words();
  }
  constexpr void receive_key(int words, bool /*hashed*/) {
    if (next_key == 0) next_key = request_words;
    if (request_words != next_key) secret = {next_key, request_words - next_key};  // s is before t
    request_words += words;
  }

  // ---- Hashing.

  constexpr void copy(HashStep words) {
    if (words.to_message) {
      message = place_of(words);
    } else if (words.to_aside) {
      aside = place_of(words);
    } else if (words.to_reply) {
      replies.add(place_of(words));
    } else {
      place_of(words);
    }
  }
  constexpr void hash(HashJob function, HashStep words) {
    absorb(function, words);
    end_message(words.suffix, words.suffix_bytes);
    Move digest = Move::from(Source::sponge, function.output_words, address(made));
    digest.stores = function.tag != H_TO_CHECK.tag;
    if (!digest.stores) key_hash_move = moves.size;
    moves.add(digest);
    for (int i = 0; digest.stores && i < digest.count; i += kSeedWords) {
      digests.add(make(kSeedWords));
    }
  }
  constexpr void hash(HashJob function, HashStep first, HashStep second) {
    absorb(function, first);
    hash(function, second);
  }

  // ---- Polynomials.

  constexpr void seed_noise(HashStep words) { place_of(stored_as(Seed::noise, words)); }
  constexpr void store_rho(HashStep rho, bool /*transposed*/) {
    place_of(stored_as(Seed::rho, rho));
  }
  constexpr void sample_matrix(bool transposed) { is_transposed = transposed; }

  // Each of these two is followed by one of the next two.
  constexpr FeedStep sample_noise(int eta, int nonce) {
    latest = {{}, 2 * eta, nonce, {}};
    return FeedStep::noise();
  }
  constexpr FeedStep decode_ciphertext(int d) {
    latest = {{}, d, 0, {next_decoded, Parameters::words(d)}};
    next_decoded += latest.place.words;
    return FeedStep::decoded();
  }
  constexpr void append_to_vector(FeedStep polynomial, AfterNtt /*way*/ = AfterNtt::vector) {
    latest.feed = polynomial;
    last_slot = (last_slot + 1) % set.k;
    transform(latest, last_slot);
    fetch_encoded();
  }
  constexpr void queue_addend(FeedStep polynomial) {
    latest.feed = polynomial;
    addends.add(latest);
  }

  constexpr void multiply_matrix_row() {
    if (addends.next().feed.to_ntt) transform(addends.take(), kAccumulator);
    for (unsigned column = 0; column < static_cast<unsigned>(set.k); ++column) {
      absorb(XOF, seed(Seed::rho));
      end_message(is_transposed ? row + kMaxK * column : column + kMaxK * row, /*bytes=*/2);
    }
    ++row;
    fetch_encoded();
    passes.add(Pass::of(PassKind::multiply, last_slot));
  }
  constexpr void multiply_key(bool /*checks_modulus*/) {
    fetch_encoded();
    decode({next_key, set.vector_words()}, DecodeStep::of(Use::multiplied, set.t_bits, set.k));
    next_key += set.vector_words();
    passes.add(Pass::of(PassKind::multiply, last_slot));
    passes.last().of_key = true;
  }

  constexpr void encode_sum(int d, Term term) {
    if (term == Term::none) {
      passes.add(Pass::of(PassKind::exports, last_slot, d));
    } else if (term == Term::product) {
      passes.last().d = d;
    } else {
      // Decryption so gets -w, which compresses to the same bits as w.
      const Polynomial addend = addends.take();
      if (addend.feed.adds_message) decode(message, DecodeStep::of(Use::message, 1));
      feed(addend, addend.feed.adds_message ? Use::subtracted_with_message : Use::subtracted);
      passes.add(Pass::of(PassKind::inverse, kAccumulator));
      passes.add(Pass::of(PassKind::exports, kAccumulator, d));
    }
    unfetched = Move::from(Source::encoder, Parameters::words(d));
  }

  // ---- The reply, in its order. Most of these say what an earlier move is for.

  constexpr void send(ReplySource source, int words, bool also_to_hash = false) {
    if (source == ReplySource::encoder) {
      for (; words != 0; words -= encoded(labelled++).count) {
        encoded(labelled).to_reply = true;
        if (also_to_hash) keep_for_hash();
      }
    } else if (source == ReplySource::chosen_key) {
      fetch_encoded();
      transfer(replies.take(), with_duty(Duty::offer_key));
      transfer(aside, with_duty(Duty::offer_rejection));
      reply({kChosenKey, words});
    } else {
      while (replies.any()) reply(replies.take());
    }
  }
  constexpr void return_to_hash(int /*encoded_words*/) {
    keep_for_hash();
    ++labelled;
  }
  constexpr void compare(ReplySource source, int words, Comparison /*comparison*/) {
    if (source == ReplySource::check) {
      moves.steps[key_hash_move].duty = Duty::compare_key_hash;
      moves.steps[key_hash_move].at = address(aside.offset);
      return;
    }
    for (const int end = next_compared + words; next_compared != end; ++labelled) {
      encoded(labelled).duty = Duty::compare_ciphertext;
      encoded(labelled).at = address(next_compared);
      next_compared += encoded(labelled).count;
    }
  }
  // The decoder checks t as it is hashed, when it has nothing else to do.
  constexpr void await_modulus_check() {
    moves.steps[key_move].decode = DecodeStep::of(Use::checked, set.t_bits, set.k);
    moves.add(Move::only(Duty::hear_modulus));
  }

  // The whole of identify, and of any refused job.
  constexpr void answer_with_properties() {
    moves.add(Move::from(Source::request, 0));
    moves.last().duty = Duty::skip_request;
    moves.add(Move::from(Source::store, 0));
    moves.last().duty = Duty::send_properties;
    moves.last().to_reply = true;
  }
  constexpr void end_job() {
    moves.add(Move::only(Duty::send_status));
    moves.add(Move::next_header());
  }

 private:
  template <class T>
  struct Waiting : Column<T> {
    int taken;
    constexpr bool any() const { return taken != this->size; }
    constexpr T next() const { return this->steps[taken]; }
    constexpr T take() { return this->steps[taken++]; }
  };

  // Offsets in the request.
  int request_words = 0;
  int received = 0;
  int next_hashed = 0;
  int next_decoded = 0;
  int next_compared = 0;
  int next_key = 0;
  Place secret{};

  int made = kMade;
  Place seeds[kSeeds]{};
  Place message{};
  Place aside{};
  Waiting<Place> digests{};
  Waiting<Place> replies{};

  Polynomial latest{};
  Waiting<Polynomial> addends{};
  int last_slot = -1;
  unsigned row = 0;
  bool is_transposed = false;

  // The moves from the encoder, one for each polynomial. The last may be yet to come.
  Column<int> fetches{};
  Move unfetched{};
  int labelled = 0;  // how many of them have been told what they are for
  Waiting<Place> encoded_to_hash{};
  int key_move = 0;  // which receives t
  int key_hash_move = 0;

  // The store has the request and then what is made. s is read once, so t is stored over it.
  constexpr int address(int offset) const {
    if (offset >= kMade) return request_words - secret.words + offset - kMade;
    return offset >= secret.offset + secret.words ? offset - secret.words : offset;
  }
  constexpr Place make(int words) {
    made += words;
    return {made - words, words};
  }

  // The next string from a step's source. It is a seed from then on, if the step says so.
  constexpr Place place_of(HashStep step) {
    Place place = seeds[static_cast<int>(step.seed)];
    if (step.source == HashSource::digest) place = digests.take();
    if (step.source == HashSource::encoded) place = {encoded_to_hash.take().offset, step.count};
    if (step.source == HashSource::request) {
      if (next_hashed == secret.offset) next_hashed += secret.words;
      place = {next_hashed, step.count};
      next_hashed += step.count;
    }
    if (step.stores) seeds[static_cast<int>(step.seed)] = place;
    return place;
  }

  // ---- Moves. Each takes a `use`, which says where the words go, and fills in their source.

  static constexpr Move with_duty(Duty duty) {
    Move use{};
    use.duty = duty;
    return use;
  }
  constexpr void add(Source source, int offset, int words, Move use) {
    use.source = source;
    use.at = address(offset);
    use.count = words;
    use.stores = source != Source::store;
    if (words > 0) moves.add(use);
  }
  constexpr void receive_until(int offset, Move use) {
    if (received == next_key) key_move = moves.size;
    add(Source::request, received, offset - received, use);
    if (offset > received) received = offset;
  }
  // The words come from the store, as far as they are there yet.
  constexpr void transfer(Place place, Move use) {
    const int end = place.offset + place.words;
    if (place.offset < kMade) {
      receive_until(place.offset, {});
      add(Source::store, place.offset, (end < received ? end : received) - place.offset, use);
      receive_until(end, use);
    } else if (unfetched.stores && unfetched.at + unfetched.count == address(end)) {
      receive_until(request_words, {});
      add(Source::store, place.offset, place.words - unfetched.count, use);
      use.to_reply = unfetched.to_reply;
      add(Source::encoder, end - unfetched.count, unfetched.count, use);
      fetched();
    } else {
      add(Source::store, place.offset, place.words, use);
    }
  }

  constexpr void absorb(HashJob function, HashStep words) {
    Move use{};
    use.absorbs = true;
    use.hash = function.hash;
    use.output_words = function.output_words;
    use.to_reply = words.to_reply;
    transfer(place_of(words), use);
  }
  constexpr void end_message(unsigned suffix, int bytes) {
    Move& move = moves.last();
    move.ends_message = true;
    move.suffix = suffix;
    move.suffix_bytes = bytes;
    ++move.count;
  }
  constexpr void reply(Place place) {
    fetch_encoded();
    Move use{};
    use.to_reply = true;
    transfer(place, use);
  }

  constexpr void decode(Place place, DecodeStep step) {
    Move use{};
    use.decode = step;
    transfer(place, use);
  }
  constexpr void feed(Polynomial polynomial, Use use) {
    const DecodeStep step = DecodeStep::of(use, polynomial.width);
    if (!polynomial.feed.is_noise) return decode(polynomial.place, step);
    const HashJob prf = squeezing(Hash::shake256, Parameters::words(polynomial.width));
    absorb(prf, seed(Seed::noise));
    end_message(polynomial.nonce, /*bytes=*/1);
    moves.add(Move::from(Source::sponge, prf.output_words));
    moves.last().decode = step;
    moves.last().decode.is_noise = true;
  }
  constexpr void transform(Polynomial polynomial, int slot) {
    feed(polynomial, Use::transformed);
    passes.add(Pass::of(PassKind::forward, slot));
  }

  constexpr Move& encoded(int i) {
    return i < fetches.size ? moves.steps[fetches.steps[i]] : unfetched;
  }
  // Polynomials that are hashed together lie together.
  constexpr void keep_for_hash() {
    const Place place = make(encoded(labelled).count);
    encoded(labelled).stores = true;
    encoded(labelled).at = address(place.offset);
    if (!encoded_to_hash.any()) encoded_to_hash.add(place);
  }
  // A host may send all of a request before it takes any of the reply.
  constexpr void fetch_encoded() {
    if (unfetched.count == 0) return;
    receive_until(request_words, {});
    moves.add(unfetched);
    fetched();
  }
  constexpr void fetched() {
    fetches.add(moves.size - 1);
    unfetched = {};
  }
};

}  // namespace small
}  // namespace kem
