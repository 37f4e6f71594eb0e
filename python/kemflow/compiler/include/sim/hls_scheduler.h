// Runs the tasks of a C simulation as coroutines on one thread, always in the same order.
#pragma once
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace hls {
namespace sim {

// What a task, or the test bench, is blocked on.
class Condition {
 public:
  virtual bool holds() const = 0;
  virtual std::string describe() const = 0;

 protected:
  ~Condition() = default;
};

class Scheduler {
 public:
  static Scheduler& instance() {
    static auto* const scheduler = new Scheduler;  // tasks never end, so it is never destroyed
    return *scheduler;
  }

  void spawn(std::function<void()> firing) {
    auto task = std::make_unique<Task>();
    task->firing = std::move(firing);
    getcontext(&task->context);
    task->context.uc_stack.ss_sp = task->stack.data();
    task->context.uc_stack.ss_size = task->stack.size();
    makecontext(&task->context, fire_for_ever, 0);
    tasks_.push_back(std::move(task));
  }

  bool in_task() const { return current_ != nullptr; }
  void note_transfer() { quiet_ = 0; }

  // Adds a deadlock report from outside the tasks, such as an RTL model's.
  void on_deadlock(std::function<void()> report) { report_ = std::move(report); }

  // Gives every other task a turn.
  void yield() {
    if (current_ != nullptr) {
      swapcontext(&current_->context, &bench_);
    } else {
      sweep();
    }
  }

  void wait(const Condition& condition) {
    if (current_ != nullptr) {
      current_->blocked_on = &condition;
      yield();
      return;
    }
    quiet_ = 0;
    while (!condition.holds()) {
      if (!sweep() || quiet_ > kQuietFirings) deadlock(condition);
    }
  }

 private:
  static constexpr size_t kStackBytes = size_t{1} << 18;
  static constexpr unsigned kQuietFirings = 100000;  // with no transfer: a livelock
  static constexpr unsigned kFiringsPerTurn = 1024;

  struct Task {
    std::function<void()> firing;
    const Condition* blocked_on = nullptr;
    ucontext_t context{};
    std::vector<char> stack = std::vector<char>(kStackBytes);
  };

  static void fire_for_ever() {
    Scheduler& self = instance();
    for (unsigned firings = 1;; ++firings) {
      self.current_->firing();
      ++self.quiet_;
      if (firings % kFiringsPerTurn == 0) self.yield();
    }
  }

  bool sweep() {
    bool any = false;
    for (const auto& task : tasks_) {
      if (task->blocked_on != nullptr && !task->blocked_on->holds()) continue;
      task->blocked_on = nullptr;
      current_ = task.get();
      swapcontext(&bench_, &task->context);
      current_ = nullptr;
      any = true;
    }
    return any;
  }

  [[noreturn]] void deadlock(const Condition& bench) const {
    std::fprintf(stderr, "deadlock: the test bench %s\n", bench.describe().c_str());
    for (const auto& task : tasks_) {
      if (task->blocked_on != nullptr) {
        std::fprintf(stderr, "  a task %s\n", task->blocked_on->describe().c_str());
      }
    }
    if (report_) report_();
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }

  std::vector<std::unique_ptr<Task>> tasks_;
  Task* current_ = nullptr;  // null while the test bench runs
  ucontext_t bench_{};
  unsigned quiet_ = 0;
  std::function<void()> report_;
};

}  // namespace sim
}  // namespace hls
