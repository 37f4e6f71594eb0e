// ML-KEM and Kyber on a kemflow core. The host draws randomness and moves bytes, and no more.
#pragma once
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "errors.hpp"
#include "scheme.hpp"
#include "transport.hpp"

namespace kemflow {

constexpr size_t kMaxBatch = 1'000'000;  // jobs in one call

using Bytes = std::vector<uint8_t>;

// Bytes that the caller keeps alive during the call.
struct ByteView {
  const uint8_t* data;
  size_t size;

  ByteView(const uint8_t* first, size_t count) : data(first), size(count) {}
  ByteView(const Bytes& bytes) : data(bytes.data()), size(bytes.size()) {}
};
using ByteViews = std::vector<ByteView>;

struct KeyPair {
  Bytes ek;
  Bytes dk;
};

struct Encapsulation {
  Bytes key;
  Bytes ciphertext;
};

// One job of a batch: its result, or the error that refused its key or ciphertext.
template <class T>
class Outcome {
 public:
  Outcome() = default;
  Outcome(T value) : state_(std::move(value)) {}
  Outcome(std::exception_ptr error) : state_(std::move(error)) {}

  [[nodiscard]] bool ok() const { return std::holds_alternative<T>(state_); }

  // Throws the job's error, if it has one.
  [[nodiscard]] const T& value() const {
    if (!ok()) std::rethrow_exception(std::get<std::exception_ptr>(state_));
    return std::get<T>(state_);
  }

  // Likewise, but moves the result out, which leaves no copy of a secret here.
  [[nodiscard]] T take() {
    if (!ok()) std::rethrow_exception(std::get<std::exception_ptr>(state_));
    return std::move(std::get<T>(state_));
  }

 private:
  std::variant<T, std::exception_ptr> state_;
};

// What a core says of itself.
struct Identity {
  unsigned format_version = 0;
  std::vector<std::string> schemes;
  std::map<std::string, uint64_t> knobs;
};

struct Run {
  size_t jobs = 0;
  std::optional<uint64_t> cycles;  // summed over the call's transfers
  double seconds = 0;              // on the host's clock
};

class Session;

// One scheme on a device, which it keeps open. Calls from several threads take turns.
class Kem {
 public:
  [[nodiscard]] const Scheme& scheme() const { return *scheme_; }

  KeyPair keygen();
  Encapsulation encaps(ByteView ek);
  Bytes decaps(ByteView dk, ByteView ciphertext);

  // With the caller's randomness, for known answers.
  KeyPair keygen(ByteView d, ByteView z);
  Encapsulation encaps(ByteView ek, ByteView m);

  // A bad key or ciphertext costs the other jobs nothing. Its error names its index.
  std::vector<KeyPair> keygen_many(size_t count);
  std::vector<KeyPair> keygen_many(const ByteViews& d, const ByteViews& z);
  std::vector<Outcome<Encapsulation>> encaps_many(const ByteViews& eks);
  std::vector<Outcome<Encapsulation>> encaps_many(const ByteViews& eks, const ByteViews& m);
  std::vector<Outcome<Bytes>> decaps_many(const ByteViews& dks, const ByteViews& ciphertexts);

 private:
  friend class Device;
  Kem(std::shared_ptr<Session> session, const Scheme& scheme)
      : session_(std::move(session)), scheme_(&scheme) {}

  std::shared_ptr<Session> session_;
  const Scheme* scheme_;
};

class Device {
 public:
  // Asks the core what it is, and refuses one with another job format.
  explicit Device(std::unique_ptr<Transport> transport);

  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] Kem kem(std::string_view scheme) const;

  // The last call that ended on this device, if it ended well.
  [[nodiscard]] std::optional<Run> last_run() const;

  // Checks the scheme's first NIST known answer and an implicit rejection, or throws DeviceError.
  void self_test(std::string_view scheme) const;

  // Overwrites all that earlier calls have left in the core, or throws DeviceError.
  void zeroize();

  // Zeroizes and releases the transport, as does the end of its last Device or Kem. Later calls
  // throw DeviceError. If the wipe failed, returns why: throwing could hide an earlier error.
  std::exception_ptr close();

 private:
  std::shared_ptr<Session> session_;
  Identity identity_;
};

}  // namespace kemflow
