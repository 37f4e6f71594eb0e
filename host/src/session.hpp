// Cuts a batch of like jobs into transfers, and keeps the transport busy with them.
#pragma once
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

  void run(const Batch& batch);
  void close();

  [[nodiscard]] std::optional<Run> last_run() const;
  void set_last_run(std::optional<Run> run);

 private:
  std::optional<uint64_t> transfer_all(const Batch& batch);
  void submit(const Batch& batch, size_t first, size_t count);
  std::optional<uint64_t> collect(const Batch& batch, size_t first, size_t count);

  std::mutex turn_;  // its holder's waits all have deadlines
  std::unique_ptr<Transport> transport_;
  Words request_;  // kept between transfers, because fresh pages cost more than all else here
  mutable std::mutex last_run_guard_;
  std::optional<Run> last_run_;
};

}  // namespace kemflow
