// The three operations as jobs: checks lengths, and puts the fields in the order of job_format.hpp.
#include <algorithm>

#include "families/schemes.hpp"
#include "secrets.hpp"
#include "session.hpp"

namespace kemflow {
namespace {

size_t within_limit(size_t jobs) {
  if (jobs <= kMaxBatch) return jobs;
  throw UsageError("a batch has at most " + std::to_string(kMaxBatch) + " jobs, not " +
                   std::to_string(jobs));
}

void require_pairs(const ByteViews& first, const char* first_name, const ByteViews& second,
                   const char* second_name) {
  if (within_limit(first.size()) == second.size()) return;
  throw UsageError("the batch has " + std::to_string(first.size()) + " " + first_name + " but " +
                   std::to_string(second.size()) + " " + second_name);
}

// The start of a message about one job.
std::string about(size_t index, size_t jobs) {
  return jobs == 1 ? "" : "index " + std::to_string(index) + ": ";
}

std::string wrong_length(const std::string& what, size_t expected, size_t given) {
  return what + " has " + std::to_string(expected) + " bytes, not " + std::to_string(given);
}

void require_seeds(const ByteViews& seeds, const char* name) {
  for (size_t i = 0; i < seeds.size(); ++i) {
    if (seeds[i].size == kSeedBytes) continue;
    throw UsageError(about(i, seeds.size()) + wrong_length(name, kSeedBytes, seeds[i].size));
  }
}

// Gives each input of the wrong length its error.
template <class Failure, class T>
void refuse_lengths(const ByteViews& inputs, const std::string& what, size_t expected,
                    std::vector<Outcome<T>>& outcomes) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].size == expected) continue;
    outcomes[i] = std::make_exception_ptr(
        Failure(about(i, inputs.size()) + wrong_length(what, expected, inputs[i].size)));
  }
}

template <class T>
std::vector<size_t> not_refused(const std::vector<Outcome<T>>& outcomes) {
  std::vector<size_t> indices;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].ok()) indices.push_back(i);
  }
  return indices;
}

void require_ok(kem::Status status) {
  if (status == kem::Status::ok) return;
  throw DeviceError("the core refused a well-formed job with status " +
                    std::to_string(static_cast<int>(status)));
}

std::exception_ptr invalid_key(const std::string& reason) {
  return std::make_exception_ptr(InvalidKeyError(reason));
}

void concatenate(uint8_t* out, std::initializer_list<ByteView> fields) {
  for (const ByteView field : fields) out = std::copy_n(field.data, field.size, out);
}

ByteView head(ByteView bytes, size_t tail_bytes) { return {bytes.data, bytes.size - tail_bytes}; }
ByteView tail(ByteView bytes, size_t count) { return {bytes.data + bytes.size - count, count}; }
Bytes copy(const uint8_t* first, size_t count) { return {first, first + count}; }

kem::Header header(kem::Operation operation, const Scheme& scheme) {
  return kem::listed_header(operation, scheme.code);
}

// Else dk is s alone, and ek follows it in the reply to key generation.
bool dk_holds_ek(const Scheme& scheme) { return kem::listing_from(scheme.code).set.reencrypts; }

// The results of a call that fails reach nobody who could wipe them.
template <class Results>
void fill(Results& results, Session& session, const Batch& batch) {
  try {
    session.run(batch);
  } catch (...) {
    wipe(results);
    throw;
  }
}

}  // namespace

KeyPair Kem::keygen() { return std::move(keygen_many(1)[0]); }
KeyPair Kem::keygen(ByteView d, ByteView z) { return std::move(keygen_many({d}, {z})[0]); }
Encapsulation Kem::encaps(ByteView ek) { return encaps_many({ek})[0].take(); }
Encapsulation Kem::encaps(ByteView ek, ByteView m) { return encaps_many({ek}, {m})[0].take(); }
Bytes Kem::decaps(ByteView dk, ByteView ciphertext) {
  return decaps_many({dk}, {ciphertext})[0].take();
}

std::vector<KeyPair> Kem::keygen_many(size_t count) {
  const RandomSeeds d(within_limit(count));
  const RandomSeeds z(count);
  return keygen_many(d.views(), z.views());
}

std::vector<KeyPair> Kem::keygen_many(const ByteViews& d, const ByteViews& z) {
  require_pairs(d, "values of d", z, "of z");
  require_seeds(d, "d");
  require_seeds(z, "z");
  const Scheme& set = scheme();
  const size_t ek_start = set.dk_bytes - (dk_holds_ek(set) ? set.ek_bytes + 2 * kSeedBytes : 0);

  std::vector<KeyPair> pairs(d.size());
  const auto write = [&](size_t job, uint8_t* body) { concatenate(body, {d[job], z[job]}); };
  const auto read = [&](size_t job, kem::Status status, const uint8_t* dk) {
    require_ok(status);
    pairs[job] = {copy(dk + ek_start, set.ek_bytes), copy(dk, set.dk_bytes)};
  };
  fill(pairs, *session_, {header(kem::Operation::keygen, set), d.size(), write, read});
  return pairs;
}

std::vector<Outcome<Encapsulation>> Kem::encaps_many(const ByteViews& eks) {
  const RandomSeeds m(within_limit(eks.size()));
  return encaps_many(eks, m.views());
}

std::vector<Outcome<Encapsulation>> Kem::encaps_many(const ByteViews& eks, const ByteViews& m) {
  require_pairs(eks, "keys", m, "values of m");
  require_seeds(m, "m");
  const Scheme& set = scheme();
  std::vector<Outcome<Encapsulation>> outcomes(eks.size());
  refuse_lengths<InvalidKeyError>(eks, "an encapsulation key of " + set.name, set.ek_bytes,
                                  outcomes);
  const std::vector<size_t> sent = not_refused(outcomes);

  const auto write = [&](size_t job, uint8_t* body) {
    const size_t i = sent[job];
    concatenate(body, {tail(eks[i], kSeedBytes), m[i], head(eks[i], kSeedBytes)});
  };
  const auto read = [&](size_t job, kem::Status status, const uint8_t* body) {
    const size_t i = sent[job];
    if (status == kem::Status::bad_encapsulation_key) {
      outcomes[i] = invalid_key(about(i, eks.size()) +
                                "the encapsulation key fails the modulus check (FIPS 203, 7.2)");
      return;
    }
    require_ok(status);
    outcomes[i] = Encapsulation{copy(body + set.ciphertext_bytes, kSeedBytes),
                                copy(body, set.ciphertext_bytes)};
  };
  fill(outcomes, *session_, {header(kem::Operation::encaps, set), sent.size(), write, read});
  return outcomes;
}

std::vector<Outcome<Bytes>> Kem::decaps_many(const ByteViews& dks, const ByteViews& ciphertexts) {
  require_pairs(dks, "keys", ciphertexts, "ciphertexts");
  const Scheme& set = scheme();
  std::vector<Outcome<Bytes>> outcomes(dks.size());
  refuse_lengths<InvalidCiphertextError>(ciphertexts, "a ciphertext of " + set.name,
                                         set.ciphertext_bytes, outcomes);
  refuse_lengths<InvalidKeyError>(dks, "a decapsulation key of " + set.name, set.dk_bytes,
                                  outcomes);
  const std::vector<size_t> sent = not_refused(outcomes);

  const auto write = [&](size_t job, uint8_t* body) {
    const size_t i = sent[job];
    const size_t seeds = dk_holds_ek(set) ? 3 * kSeedBytes : 0;  // rho, H(ek) and z
    concatenate(body, {tail(dks[i], seeds), ciphertexts[i], head(dks[i], seeds)});
  };
  const auto read = [&](size_t job, kem::Status status, const uint8_t* key) {
    const size_t i = sent[job];
    if (status == kem::Status::bad_decapsulation_key) {
      outcomes[i] = invalid_key(about(i, dks.size()) +
                                "the decapsulation key fails the hash check (FIPS 203, 7.3)");
      return;
    }
    require_ok(status);
    outcomes[i] = copy(key, kSeedBytes);
  };
  fill(outcomes, *session_, {header(kem::Operation::decaps, set), sent.size(), write, read});
  return outcomes;
}

}  // namespace kemflow
