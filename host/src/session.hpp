// Cuts a batch of like jobs into transfers, and keeps the transport busy with them.
#pragma once
#include <unistd.h>

#include <functional>
#include <mutex>

#include "job_format.hpp"
#include "kemflow/kemflow.hpp"

namespace kemflow {

struct Batch {
  kem::Header header;
  size_t jobs;
  std::function<void(size_t job, uint8_t* body)> write_request;
  std::function<void(size_t job, kem::Status, const uint8_t* body)> read_reply;
};

class Session {
 public:
  explicit Session(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { close(); }

  void run(const Batch& batch);

  void wipe_with(std::vector<kem::Header> jobs) { wiping_jobs_ = std::move(jobs); }
  void zeroize();
  std::exception_ptr close();

  [[nodiscard]] std::optional<Run> last_run() const;
  void set_last_run(std::optional<Run> run);

 private:
  std::unique_lock<std::mutex> take_turn();
  void overwrite_core();
  std::optional<uint64_t> transfer_all(const Batch& batch);
  void submit(const Batch& batch, size_t first, size_t count);
  std::optional<uint64_t> collect(const Batch& batch, size_t first, size_t count);

  const pid_t owner_ = getpid();
  std::mutex turn_;  // its holder's waits all have deadlines
  std::unique_ptr<Transport> transport_;
  std::vector<kem::Header> wiping_jobs_;
  bool holds_secrets_ = false;
  Words request_;  // kept between transfers, because fresh pages cost more than all else here
  mutable std::mutex last_run_guard_;
  std::optional<Run> last_run_;
};

}  // namespace kemflow
