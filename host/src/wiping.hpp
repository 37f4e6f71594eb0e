// The jobs that wipe a core. They need no hardware of their own, so they wipe any released one.
#pragma once
#include "job_format.hpp"
#include "kemflow/kemflow.hpp"

namespace kemflow {

// The largest parameter set reaches all that a smaller one does, but ML-KEM and round 3 each keep
// seeds that the other lacks.
inline std::vector<kem::Scheme> largest_schemes(const Identity& identity) {
  std::vector<kem::Scheme> largest;
  size_t most_bytes = 0;
  for (const std::string& name : identity.schemes) {
    const Scheme& scheme = find_scheme(name);
    if (scheme.dk_bytes < most_bytes) continue;
    if (scheme.dk_bytes > most_bytes) largest.clear();
    most_bytes = scheme.dk_bytes;
    largest.push_back(static_cast<kem::Scheme>(scheme.code));
  }
  return largest;
}

// Jobs whose requests are all zeros, enough to go round every FIFO and RAM.
inline std::vector<kem::Header> wiping_jobs(const Identity& identity) {
  const std::vector<kem::Scheme> schemes = largest_schemes(identity);
  // The slowest to go round is the decoder's queue of 32 steps, to which only decaps gives any.
  using kem::Operation;
  constexpr size_t kRounds = 4;
  std::vector<kem::Header> jobs;
  for (size_t round = 0; round < kRounds && !schemes.empty(); ++round) {
    for (const Operation operation :
         {Operation::keygen, Operation::encaps, Operation::decaps, Operation::decaps}) {
      jobs.push_back(kem::header_for(operation, schemes[round % schemes.size()]));
    }
  }
  return jobs;
}

// A dk of zeros fails its hash check, but the job runs in full all the same.
inline void require_wiped(kem::Status status) {
  if (status == kem::Status::ok || status == kem::Status::bad_decapsulation_key) return;
  throw DeviceError("the core refused a wiping job with status " +
                    std::to_string(static_cast<int>(status)));
}

}  // namespace kemflow
