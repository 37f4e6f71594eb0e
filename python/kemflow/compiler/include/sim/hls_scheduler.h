// Runs the tasks of a C simulation as coroutines on one thread, always in the same order.
//
// A ucontext gives each task its stack. After that, tasks switch by _longjmp, because swapcontext
// makes a system call. Build without _FORTIFY_SOURCE, which forbids a jump to another stack.
#pragma once
#include <setjmp.h>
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
    getcontext(&task->start);
    task->start.uc_stack.ss_sp = task->stack.data();
    task->start.uc_stack.ss_size = task->stack.size();
    makecontext(&task->start, fire_for_ever, 0);
    tasks_.push_back(std::move(task));
  }

  bool in_task() const { return current_ != nullptr; }
  void note_transfer() { quiet_ = 0; }

  // Adds a deadlock report from outside the tasks, such as an RTL model's.
  void on_deadlock(std::function<void()> report) { report_ = std::move(report); }

  // Gives every other task a turn.
  void yield() {
    if (current_ == nullptr) {
      sweep();
    } else if (_setjmp(current_->paused) == 0) {
      _longjmp(bench_, 1);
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
    bool started = false;
    ucontext_t start{};
    jmp_buf paused{};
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

  void resume(Task& task) {
    current_ = &task;
    if (_setjmp(bench_) == 0) {
      if (task.started) _longjmp(task.paused, 1);
      task.started = true;
      setcontext(&task.start);
    }
    current_ = nullptr;
  }

  bool sweep() {
    bool any = false;
    for (const auto& task : tasks_) {
      if (task->blocked_on != nullptr && !task->blocked_on->holds()) continue;
      task->blocked_on = nullptr;
      resume(*task);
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
  jmp_buf bench_{};
  unsigned quiet_ = 0;
  std::function<void()> report_;
};

}  // namespace sim
}  // namespace hls
