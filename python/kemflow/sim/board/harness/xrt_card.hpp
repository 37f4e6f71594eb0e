// What XRT's kernel driver does for a card: it keeps buffers, and runs commands on compute units.
#pragma once
#include <ert.h>
#include <xclbin.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "fabric_client.hpp"

namespace fabric {

struct Buffer {
  std::unique_ptr<void, decltype(&std::free)> owned;
  char* view;  // the CPU's
  size_t size;
  uint64_t address;
  unsigned flags;
};

class Card {
 public:
  Card(const char* server, size_t memory_bytes) : fabric_(server), free_bytes_(memory_bytes) {}

  Client& fabric() { return fabric_; }
  Buffer& buffer(unsigned handle) { return buffers_.at(handle); }
  [[nodiscard]] uint64_t calls(size_t unit) const { return units_.at(unit).calls; }

  void load(const axlf* top) {
    const axlf_section_header* section = xclbin::get_axlf_section(top, IP_LAYOUT);
    if (section == nullptr) throw std::runtime_error("the xclbin has no compute units");
    const auto* layout = reinterpret_cast<const ip_layout*>(reinterpret_cast<const char*>(top) +
                                                            section->m_sectionOffset);
    units_.assign(layout->m_count, {});
    fabric_.order(Verb::program, 0, units_.size());
  }

  unsigned allocate(void* view, size_t size, unsigned flags) {
    const size_t pages = (size + kPage - 1) / kPage * kPage;
    const size_t cost = (flags & XCL_BO_FLAGS_EXECBUF) != 0 ? 0 : size;
    if (cost > free_bytes_) throw std::bad_alloc();
    Buffer made{{nullptr, std::free}, static_cast<char*>(view), size, next_address_, flags};
    if (view == nullptr) {
      made.owned.reset(std::aligned_alloc(kPage, pages));
      made.view = static_cast<char*>(made.owned.get());
      std::fill_n(made.view, pages, 0);
    }
    fabric_.order(Verb::map, made.address, size / sizeof(uint64_t));
    free_bytes_ -= cost;
    next_address_ += pages + kPage;  // so that an overrun is a bus error
    buffers_.emplace(next_handle_, std::move(made));
    return next_handle_++;
  }

  void release(unsigned handle) {
    const auto node = buffers_.extract(handle);
    if ((node.mapped().flags & XCL_BO_FLAGS_EXECBUF) == 0) free_bytes_ += node.mapped().size;
    fabric_.order(Verb::unmap, node.mapped().address);
  }

  void sync(unsigned handle, Verb direction, size_t size, size_t offset) {
    const Buffer& synced = buffer(handle);
    fabric_.order(direction, synced.address + offset, size / sizeof(uint64_t),
                  synced.view + offset);
  }

  void execute(unsigned handle) {
    auto* command = reinterpret_cast<ert_start_kernel_cmd*>(buffer(handle).view);
    if (command->opcode != ERT_START_CU) {  // the scheduler's own set-up
      command->state = ERT_CMD_STATE_COMPLETED;
      return;
    }
    const size_t unit = __builtin_ctz(command->cu_mask);
    units_.at(unit).queue.push_back(command);
    if (units_[unit].queue.size() == 1) start(unit);
  }

  // True once a command has ended.
  bool wait(std::chrono::milliseconds timeout) {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    bool ended = false;
    do {
      for (size_t unit = 0; unit < units_.size(); ++unit) ended = poll(unit) || ended;
    } while (!ended && std::chrono::steady_clock::now() < deadline);
    return ended;
  }

  // The state in which each command ends from now on.
  void end_commands_in(ert_cmd_state state) { outcome_ = state; }

 private:
  static constexpr size_t kPage = 4096;
  static constexpr uint32_t kStart = 1, kDone = 2, kFirstArgument = 4;

  struct ComputeUnit {
    std::deque<ert_start_kernel_cmd*> queue;
    uint64_t calls = 0;
  };

  // A command carries an image of the registers.
  void start(size_t unit) {
    ert_start_kernel_cmd* command = units_[unit].queue.front();
    const uint32_t* image = command->data + command->extra_cu_masks;
    const uint32_t registers = command->count - 1 - command->extra_cu_masks;
    for (uint32_t i = kFirstArgument; i < registers; ++i) {
      fabric_.order(Verb::write_register, unit * kUnitStride + sizeof *image * i, image[i]);
    }
    fabric_.order(Verb::write_register, unit * kUnitStride, kStart);
    command->state = ERT_CMD_STATE_RUNNING;
    ++units_[unit].calls;
  }

  bool poll(size_t unit) {
    auto& queue = units_[unit].queue;
    if (queue.empty() || (fabric_.order(Verb::read_register, unit * kUnitStride) & kDone) == 0) {
      return false;
    }
    queue.front()->state = outcome_;
    queue.pop_front();
    if (!queue.empty()) start(unit);
    return true;
  }

  Client fabric_;
  size_t free_bytes_;
  std::map<unsigned, Buffer> buffers_;
  unsigned next_handle_ = 1;
  uint64_t next_address_ = 0x8'0000'0000;  // where a Zynq UltraScale+ has its upper memory
  std::vector<ComputeUnit> units_;
  ert_cmd_state outcome_ = ERT_CMD_STATE_COMPLETED;
};

}  // namespace fabric
