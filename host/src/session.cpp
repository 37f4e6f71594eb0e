#include "session.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>

#include "secrets.hpp"
#include "wiping.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "byte strings are copied into words");

namespace kemflow {

void Session::run(const Batch& batch) {
  const auto turn = take_turn();
  holds_secrets_ |= batch.header.operation != kem::Operation::identify;
  const auto started = std::chrono::steady_clock::now();
  try {
    const std::optional<uint64_t> cycles = transfer_all(batch);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
    set_last_run(Run{batch.jobs, cycles, taken.count()});
  } catch (...) {
    set_last_run(std::nullopt);
    transport_->abandon();
    throw;
  }
}

void Session::zeroize() {
  const auto turn = take_turn();
  overwrite_core();
}

std::exception_ptr Session::close() {
  if (getpid() != owner_) {
    std::ignore = transport_.release();  // it is the parent's to wipe and to free
    return nullptr;
  }
  const std::lock_guard turn(turn_);
  std::exception_ptr failure;
  try {
    if (transport_ && holds_secrets_) overwrite_core();
  } catch (...) {
    failure = std::current_exception();
  }
  transport_ = nullptr;
  return failure;
}

std::optional<Run> Session::last_run() const {
  const std::lock_guard lock(last_run_guard_);
  return last_run_;
}

void Session::set_last_run(std::optional<Run> run) {
  const std::lock_guard lock(last_run_guard_);
  last_run_ = run;
}

// A forked child shares its parent's pipes and buffers, but not its lock.
std::unique_lock<std::mutex> Session::take_turn() {
  if (getpid() != owner_) {
    throw DeviceError("the device belongs to the process that opened it; open it after the fork");
  }
  std::unique_lock turn(turn_);
  if (!transport_) throw DeviceError("the device is closed");
  return turn;
}

// One job in each of the transport's slots at a time, so that every compute unit runs them all.
void Session::overwrite_core() {
  const auto zeros = [](size_t, uint8_t*) {};  // which `request_` holds between transfers
  const auto check = [](size_t, kem::Status status, const uint8_t*) { require_wiped(status); };
  try {
    if (transport_->reset()) {
      for (const kem::Header& job : wiping_jobs_) {
        transfer_all({job, transport_->depth(), zeros, check});
      }
    }
  } catch (...) {
    transport_->abandon();
    throw;
  }
  holds_secrets_ = false;
}

std::optional<uint64_t> Session::transfer_all(const Batch& batch) {
  const size_t job_words = 1 + std::max(batch.header.request_words, batch.header.reply_words);
  const size_t fitting = transport_->buffer_words() / job_words;
  if (fitting == 0) {
    throw DeviceError("the device's buffers are too small for a job of " +
                      std::to_string(job_words) + " words");
  }
  // A short batch is spread too, so that every compute unit has a part.
  const size_t depth = transport_->depth();
  const size_t step = std::min(fitting, (batch.jobs + depth - 1) / depth);

  std::optional<uint64_t> total;
  size_t submitted = 0;
  for (size_t collected = 0; collected < batch.jobs; collected += step) {
    for (; submitted < batch.jobs && submitted - collected < depth * step; submitted += step) {
      submit(batch, submitted, std::min(step, batch.jobs - submitted));
    }
    const auto cycles = collect(batch, collected, std::min(step, batch.jobs - collected));
    if (cycles) total = total.value_or(0) + *cycles;
  }
  return total;
}

void Session::submit(const Batch& batch, size_t first, size_t count) {
  const size_t stride = 1 + batch.header.request_words;
  request_.resize(count * stride);
  const WipeOnExit wiped(request_);
  for (size_t i = 0; i < count; ++i) {
    uint64_t* job = &request_[i * stride];
    job[0] = kem::pack(batch.header);
    batch.write_request(first + i, reinterpret_cast<uint8_t*>(job + 1));
  }
  transport_->submit(request_, count * (1 + batch.header.reply_words));
}

std::optional<uint64_t> Session::collect(const Batch& batch, size_t first, size_t count) {
  const size_t stride = 1 + batch.header.reply_words;
  Reply reply = transport_->collect();
  const Words& words = reply.words;
  const WipeOnExit wiped(reply.words);
  if (words.size() != count * stride) throw DeviceError("the reply has the wrong length");
  for (size_t i = 0; i < count; ++i) {
    const uint64_t* job = &words[i * stride];
    const auto status = static_cast<kem::Status>(job[stride - 1] & 0xff);
    if (job[stride - 1] != kem::status_word(status)) {
      throw DeviceError("the reply to job " + std::to_string(first + i) +
                        " has no status word: a bus error ended the transfer, or memory is stale");
    }
    batch.read_reply(first + i, status, reinterpret_cast<const uint8_t*>(job));
  }
  return reply.cycles;
}

}  // namespace kemflow
