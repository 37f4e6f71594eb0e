// A job's steps, built at compile time. Each verb appends to the workers that it involves.
#pragma once
#include "steps.hpp"

namespace kem {

template <class Step>
struct Column {
  Step steps[kMaxSteps];
  int size;

  constexpr void add(Step step) { steps[size++] = step; }
};

// ---- Byte strings, as the hash driver reads them.

constexpr HashStep words_from(HashSource source, int words) {
  HashStep step{};
  step.source = source;
  step.count = words;
  return step;
}
constexpr HashStep from_request(int words = kSeedWords) {
  return words_from(HashSource::request, words);
}
constexpr HashStep from_encoder(int words) { return words_from(HashSource::encoded, words); }
constexpr HashStep digest() { return words_from(HashSource::digest, kSeedWords); }
constexpr HashStep seed(Seed name) {
  HashStep step = words_from(HashSource::seed, kSeedWords);
  step.seed = name;
  return step;
}

// ---- Where else they go.

constexpr HashStep stored_as(Seed name, HashStep step) {
  step.stores = true;
  step.seed = name;
  return step;
}
constexpr HashStep as_message(HashStep step) {
  step.to_message = true;
  return step;
}
constexpr HashStep to_reply(HashStep step) {
  step.to_reply = true;
  return step;
}
constexpr HashStep set_aside(HashStep step) {
  step.to_aside = true;
  return step;
}

// For the last string of a hash input.
constexpr HashStep then_byte(HashStep step, int byte) {
  step.suffix = byte;
  step.suffix_bytes = 1;
  return step;
}

// ---- The functions of FIPS 203, section 4.1.

constexpr HashJob squeezing(Hash hash, int words, HashOutput output = HashOutput::digest) {
  return {hash, static_cast<uint8_t>(words), false, static_cast<uint8_t>(output)};
}
constexpr HashJob G = squeezing(Hash::sha3_512, 2 * kSeedWords);
constexpr HashJob H = squeezing(Hash::sha3_256, kSeedWords);
constexpr HashJob H_TO_CHECK = squeezing(Hash::sha3_256, kSeedWords, HashOutput::check);
constexpr HashJob J = squeezing(Hash::shake256, kSeedWords);
// The walker asks for as many words as an entry needs.
constexpr HashJob XOF = squeezing(Hash::shake128, 3 * kMaxRate, HashOutput::matrix);

// ---- Polynomials.

constexpr FeedStep ntt_of(FeedStep polynomial) {
  polynomial.to_ntt = true;
  return polynomial;
}
constexpr FeedStep plus_message(FeedStep polynomial) {
  polynomial.adds_message = true;
  return polynomial;
}

// What a build's hardware changes in the programs.
struct Plan {
  bool has_matrix_sponges;
  bool queues_rows;  // a whole job's, in front of the multiplier
  bool shares_transform;
  bool preloads_vector;  // before the first row, so that neither a product nor c1 has to wait
};

template <class Config>
constexpr Plan plan_of() {
  return {Config::sponges > 1, Config::mac_lanes > Config::lanes, Config::shares_transform,
          Config::frugal};
}

// v usually comes before u, because its row is ready while the matrix is still being sampled. Its
// bytes, c2, then go round through the hash driver, and so reach the reply after c1.
constexpr bool v_is_first(Plan plan) { return !(plan.has_matrix_sponges && plan.queues_rows); }

struct Program {
  Plan plan;
  Parameters set;
  Column<IngestStep> ingest;
  Column<HashStep> hash_driver;
  Column<CbdStep> cbd;
  Column<CodecStep> decoder;
  Column<FeedStep> feed;
  Column<ForkStep> ntt_fork;
  Column<OperandStep> operand;
  Column<MacStep> mac;
  Column<ForkStep> product_fork;
  Column<AddStep> adder;
  Column<CodecStep> encoder;
  Column<ReplyStep> reply;
  HashStep noise_seed;
  bool new_vector;

  // ---- The request, in its order.

  constexpr void receive_for_hash(int words) {
    ingest.add({count(words), true, false, false, false, false});
  }
  constexpr void receive_key(int words, bool hashed) {
    ingest.add({count(words), hashed, true, false, false, false});
  }
  constexpr void receive_ciphertext() {
    ingest.add({count(set.ciphertext_words()), true, false, true, true, false});
  }

  // ---- Hashing. A digest waits in a queue, so the sponge can go on to the next message.

  constexpr void copy(HashStep words) { hash_driver.add(words); }
  constexpr void hash(HashJob function, HashStep words) {
    words.ends_message = true;
    ++words.count;
    absorb(function, words);
  }
  constexpr void hash(HashJob function, HashStep first, HashStep second) {
    absorb(function, first);
    hash(function, second);
  }

  // ---- Polynomials.

  // The first PRF takes it as it arrives, and stores it for the others.
  constexpr void seed_noise(HashStep words) { noise_seed = stored_as(Seed::noise, words); }
  constexpr FeedStep sample_noise(int eta, int nonce) {
    const HashJob prf = squeezing(Hash::shake256, Parameters::words(2 * eta), HashOutput::noise);
    hash(prf, then_byte(noise_seed, nonce));
    noise_seed = seed(Seed::noise);
    cbd.add({1, static_cast<uint8_t>(eta)});
    return {1, true, false, false};
  }
  constexpr FeedStep decode_ciphertext(int d) {
    decoder.add({1, static_cast<uint8_t>(d)});
    return {1, false, false, false};
  }

  // With sponges of its own, the matrix starts as soon as rho is known. Otherwise it waits its
  // turn.
  constexpr void store_rho(HashStep rho, bool transposed) {
    rho = stored_as(Seed::rho, rho);
    if (plan.has_matrix_sponges) return expand(rho, transposed);
    copy(rho);
  }
  constexpr void sample_matrix(bool transposed) {
    if (!plan.has_matrix_sponges) expand(seed(Seed::rho), transposed);
  }

  // The vector that rows are multiplied by.
  constexpr void append_to_vector(FeedStep polynomial, bool also_addend = false) {
    feed.add(polynomial);
    ntt_fork.add({1, true, also_addend});
    new_vector = true;
  }
  // Addends wait their turn for encode_sum.
  constexpr void queue_addend(FeedStep polynomial) {
    feed.add(polynomial);
    if (polynomial.to_ntt) ntt_fork.add({1, false, true});
  }

  constexpr void multiply_matrix_row() { multiply(false, false); }
  constexpr void multiply_key(bool checks_modulus) { multiply(true, checks_modulus); }

  // ByteEncode_d(Compress_d(the next addend + term)), where the term is made of the next product.
  constexpr void encode_sum(int d, Term term) {
    if (term != Term::none) product_fork.add({1, term == Term::product, term != Term::product});
    if (term >= Term::inverse_ntt && plan.shares_transform) ntt_fork.add({1, false, false});
    adder.add({1, term});
    encoder.add({1, static_cast<uint8_t>(d)});
  }

  // ---- The reply, in its order.

  constexpr void send(ReplySource source, int words, bool also_to_hash = false) {
    reply.add({count(words), source, true, also_to_hash, Comparison::none, Status::ok});
  }
  constexpr void return_to_hash(int encoded_words) {
    reply.add(
        {count(encoded_words), ReplySource::encoder, false, true, Comparison::none, Status::ok});
  }
  constexpr void compare(ReplySource source, int words, Comparison comparison) {
    reply.add({count(words), source, false, false, comparison, Status::ok});
  }
  constexpr void await_modulus_check() { compare(ReplySource::modulus_check, 1, Comparison::none); }

  constexpr void end_job() {
    send(ReplySource::status, 1);
    ingest.add({1, false, false, false, false, true});
  }

 private:
  static constexpr uint16_t count(int words) { return static_cast<uint16_t>(words); }

  constexpr void absorb(HashJob function, HashStep words) {
    words.absorbs = true;
    words.job = function;
    hash_driver.add(words);
  }
  constexpr void expand(HashStep rho, bool transposed) {
    rho.suffix = matrix_suffix(set.k, transposed);
    hash(XOF, rho);
  }
  constexpr void multiply(bool is_key, bool checks_modulus) {
    const auto k = static_cast<uint8_t>(set.k);
    operand.add({k, is_key, checks_modulus});
    if (new_vector && plan.preloads_vector) mac.add({k, true, true});
    mac.add({k, new_vector && !plan.preloads_vector, false});
    new_vector = false;
  }
};

}  // namespace kem
