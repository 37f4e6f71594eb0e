// Randomness from the operating system, and buffers that leave no secret behind.
#pragma once
#include <sys/random.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "kemflow/kemflow.hpp"

namespace kemflow {

// Zeroes a vector at the end of a scope. Size the vector first: growing would leave a copy.
template <class Vector>
class WipeOnExit {
 public:
  explicit WipeOnExit(Vector& vector) : vector_(vector) {}
  WipeOnExit(const WipeOnExit&) = delete;
  WipeOnExit& operator=(const WipeOnExit&) = delete;
  ~WipeOnExit() {
    if (!vector_.empty()) explicit_bzero(vector_.data(), vector_.size() * sizeof vector_.front());
  }

 private:
  Vector& vector_;
};

class RandomSeeds {
 public:
  explicit RandomSeeds(size_t count) : bytes_(count * kSeedBytes) {
    for (size_t filled = 0; filled < bytes_.size();) {
      const ssize_t got = getrandom(&bytes_[filled], bytes_.size() - filled, 0);
      if (got < 0 && errno != EINTR) {
        throw DeviceError(std::string("the system gave no randomness: ") + std::strerror(errno));
      }
      if (got > 0) filled += got;
    }
  }

  [[nodiscard]] ByteViews views() const {
    ByteViews seeds;
    for (size_t at = 0; at < bytes_.size(); at += kSeedBytes) {
      seeds.emplace_back(&bytes_[at], kSeedBytes);
    }
    return seeds;
  }

 private:
  Bytes bytes_;
  WipeOnExit<Bytes> wipe_{bytes_};
};

}  // namespace kemflow
