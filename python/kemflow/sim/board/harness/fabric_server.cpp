// The programmable logic and the memory of a simulated board, answering orders on a pipe.
#include <memory>

#include "unit.hpp"

namespace fabric {
namespace {

constexpr int kCyclesPerPoll = 4096;  // time passes for a unit only while its registers are read
constexpr uint64_t kUnwritten = 0xa5a5a5a5a5a5a5a5;

void send(const uint64_t* words, uint64_t count) {
  if (std::fwrite(words, sizeof *words, count, stdout) != count) fail("the client has gone");
}

class Fabric {
 public:
  void obey(const Order& order) {
    const uint64_t answer = act(order);
    send(&answer, 1);
    if (order.verb == Verb::invalidate) send(span(order), answer);
    std::fflush(stdout);
  }

 private:
  uint64_t act(const Order& order) {
    switch (order.verb) {
      case Verb::program:
        units_.clear();
        while (units_.size() < order.value) units_.push_back(std::make_unique<Unit>(memory_));
        memory_.fault = Fault::none;
        break;
      case Verb::read_register:
        unit(order).run(kCyclesPerPoll);
        return unit(order).read(order.address);
      case Verb::write_register:
        unit(order).write(order.address, static_cast<uint32_t>(order.value));
        break;
      case Verb::map:
        memory_.regions[order.address].assign(order.value, kUnwritten);
        break;
      case Verb::unmap:
        memory_.regions.erase(order.address);
        break;
      case Verb::flush:
        flush(order);
        break;
      case Verb::invalidate:
        return memory_.fault == Fault::lost_invalidate ? 0 : order.value;
      case Verb::inject:
        memory_.fault = static_cast<Fault>(order.value);
        break;
    }
    return 0;
  }

  void flush(const Order& order) {
    std::vector<uint64_t> lost(memory_.fault == Fault::lost_flush ? order.value : 0);
    uint64_t* target = lost.empty() ? span(order) : lost.data();
    if (std::fread(target, sizeof *target, order.value, stdin) != order.value) {
      fail("the client has gone");
    }
  }

  Unit& unit(const Order& order) {
    const uint64_t index = order.address / kUnitStride;
    if (index >= units_.size()) fail("a register access to nothing, which would hang a board");
    return *units_[index];
  }

  uint64_t* span(const Order& order) {
    uint64_t* words = memory_.find(order.address, order.value);
    if (words == nullptr) fail("a cache operation outside every buffer");
    return words;
  }

  Memory memory_;
  std::vector<std::unique_ptr<Unit>> units_;
};

}  // namespace
}  // namespace fabric

int main(int count, char** arguments) {
  Verilated::commandArgs(count, arguments);
  fabric::Fabric board;
  fabric::Order order{};
  while (std::fread(&order, sizeof order, 1, stdin) == 1) board.obey(order);
}
