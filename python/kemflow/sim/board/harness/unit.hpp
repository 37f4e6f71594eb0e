// A Verilated compute unit, between a register master and a memory with a fixed latency.
#pragma once
#include <deque>
#include <map>
#include <vector>

#include "fabric_protocol.hpp"
#include "model.hpp"

namespace fabric {

[[noreturn]] inline void fail(const char* reason) {
  std::fprintf(stderr, "%s\n", reason);
  std::_Exit(EXIT_FAILURE);
}

// What the device sees. The CPU's view is another copy, which the client keeps.
struct Memory {
  std::map<uint64_t, std::vector<uint64_t>> regions;  // by address
  Fault fault = Fault::none;

  // Null unless one region holds them all.
  uint64_t* find(uint64_t address, uint64_t words = 1) {
    auto after = regions.upper_bound(address);
    if (after == regions.begin()) return nullptr;
    auto& [start, region] = *--after;
    const uint64_t index = (address - start) / sizeof(uint64_t);
    return index + words <= region.size() ? region.data() + index : nullptr;
  }
};

class Unit {
 public:
  explicit Unit(Memory& memory) : memory_(memory) { rest(); }

  // Stops early once the call has ended.
  void run(int cycles) {
    for (int i = 0; i < cycles && pins().busy != 0; ++i) tick();
  }

  uint32_t read(uint64_t address) {
    select(address);
    pins().read_valid = 1;
    until([&] { return pins().read_done != 0; });
    const uint32_t value = pins().read_data;
    tick();
    return value;
  }

  void write(uint64_t address, uint32_t value) {
    select(address);
    pins().written = value;
    pins().write_address_valid = pins().write_valid = 1;
    until([&] { return pins().write_done != 0; });
    tick();
  }

 private:
  static constexpr uint64_t kLatency = 40;  // from a read's address or a write's last word
  static constexpr uint8_t kOkay = 0, kSlaveError = 2, kDecodeError = 3;

  struct Answer {
    uint64_t due;
    uint8_t response;
    uint64_t word = 0;
    bool is_last = true;
  };

  Vtop& pins() { return model_.rtl(); }

  void rest() {
    pins().read_valid = pins().write_address_valid = pins().write_valid = 0;
    pins().rvalid = pins().bvalid = 0;
  }

  void select(uint64_t address) {
    pins().to_counter = (address & kCounter) != 0 ? 1 : 0;
    pins().offset = address & 0x3f;
  }

  template <class Condition>
  void until(const Condition& is_met) {
    for (int i = 0; i < 100; ++i) {
      tick();
      if (is_met()) return;
    }
    fail("a register access got no answer");
  }

  [[nodiscard]] bool is_due(const std::deque<Answer>& answers) const {
    return !answers.empty() && answers.front().due <= now_ && memory_.fault != Fault::hang;
  }

  void tick() {
    Vtop& p = pins();
    p.rvalid = is_due(reads_) ? 1 : 0;
    p.bvalid = is_due(responses_) ? 1 : 0;
    if (p.rvalid != 0) {
      p.rdata = reads_.front().word;
      p.rresp = reads_.front().response;
      p.rlast = reads_.front().is_last ? 1 : 0;
    }
    if (p.bvalid != 0) p.bresp = responses_.front().response;
    model_.settle();

    if (p.busy == 0) has_read_ = has_written_ = false;
    if ((p.rvalid & p.rready) != 0) reads_.pop_front();
    if ((p.bvalid & p.bready) != 0) responses_.pop_front();
    if (p.arvalid != 0) take_read(p.araddr, p.arlen);
    if (p.awvalid != 0) write_at_ = p.awaddr;  // which the shell offers with the first word
    if (p.wvalid != 0) take_write(p.wdata, p.wlast != 0);
    const bool read_taken = p.read_ready != 0;
    const bool address_taken = p.write_address_ready != 0;
    const bool data_taken = p.write_ready != 0;
    model_.edge();

    if (read_taken) p.read_valid = 0;
    if (address_taken) p.write_address_valid = 0;
    if (data_taken) p.write_valid = 0;
    ++now_;
  }

  void take_read(uint64_t address, uint64_t last) {
    const bool refused = memory_.fault == Fault::read_error && !has_read_;
    has_read_ = true;
    for (uint64_t beat = 0; beat <= last; ++beat) {
      const uint64_t* word = memory_.find(address + sizeof(uint64_t) * beat);
      const uint8_t response = word == nullptr ? kDecodeError : refused ? kSlaveError : kOkay;
      reads_.push_back({now_ + kLatency, response, response == kOkay ? *word : 0, beat == last});
    }
  }

  void take_write(uint64_t data, bool is_last) {
    uint64_t* word = memory_.find(write_at_);
    write_at_ += sizeof(uint64_t);
    if (word == nullptr) {
      write_response_ = kDecodeError;
    } else if (memory_.fault == Fault::write_error && !has_written_) {
      write_response_ = kSlaveError;
    } else {
      *word = data;
    }
    if (!is_last) return;
    responses_.push_back({now_ + kLatency, write_response_});
    write_response_ = kOkay;
    has_written_ = true;
  }

  Model model_;
  Memory& memory_;
  uint64_t now_ = 0;
  std::deque<Answer> reads_;
  std::deque<Answer> responses_;
  uint64_t write_at_ = 0;
  uint8_t write_response_ = kOkay;
  bool has_read_ = false;  // in this call
  bool has_written_ = false;
};

}  // namespace fabric
