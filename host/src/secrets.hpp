// Randomness from the operating system, and buffers that leave no secret behind.
#pragma once
#include <sys/random.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "kemflow/kemflow.hpp"

namespace kemflow {

// Zeroes its contents when it goes. Reserve first: growing would leave a copy.
template <class Vector>
struct Wiped : Vector {
  using Vector::Vector;
  explicit Wiped(Vector&& contents) : Vector(std::move(contents)) {}
  Wiped(const Wiped&) = delete;
  Wiped& operator=(const Wiped&) = delete;
  ~Wiped() {
    if (!this->empty()) explicit_bzero(this->data(), this->size() * sizeof this->front());
  }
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
  Wiped<Bytes> bytes_;
};

}  // namespace kemflow
