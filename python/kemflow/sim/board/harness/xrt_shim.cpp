// The lowest layer of XRT 2.13, over a simulated card. XRT loads it as its `noop` emulation.
#include <xrt.h>

#include <cstdio>
#include <cstring>
#include <mutex>

#include "xrt_card.hpp"

// XRT installs no header for these. The first is in its library; the others belong to its software
// emulation, whose device class this shim is linked with.
namespace xrt_core {
class device {
 public:
  void register_axlf(const axlf*);
};
namespace swemu {
std::shared_ptr<device> get_userpf_device(void* handle, unsigned index);
}
}  // namespace xrt_core

namespace {

using fabric::Verb;

struct Handle {
  fabric::Card card;
  std::shared_ptr<xrt_core::device> device;
  std::mutex turn;
};

Handle* newest = nullptr;

// No exception may cross the C interface.
template <class Work>
int on_card(xclDeviceHandle handle, const Work& work) {
  auto& held = *static_cast<Handle*>(handle);
  const std::lock_guard lock(held.turn);
  try {
    if constexpr (std::is_void_v<decltype(work(held.card))>) {
      work(held.card);
      return 0;
    } else {
      return static_cast<int>(work(held.card));
    }
  } catch (const std::exception&) {
    return -1;  // which is also XRT's null buffer
  }
}

}  // namespace

unsigned xclProbe() { return 1; }

xclDeviceHandle xclOpen(unsigned index, const char*, xclVerbosityLevel) {
  const char* server = std::getenv("KEMFLOW_FABRIC");
  const char* memory = std::getenv("KEMFLOW_FABRIC_BYTES");
  if (index != 0 || server == nullptr || memory == nullptr) return nullptr;
  newest = new Handle{{server, std::strtoul(memory, nullptr, 10)}, {}, {}};
  newest->device = xrt_core::swemu::get_userpf_device(newest, index);
  return newest;
}

void xclClose(xclDeviceHandle handle) {
  if (handle == newest) newest = nullptr;
  delete static_cast<Handle*>(handle);
}

int xclGetDeviceInfo2(xclDeviceHandle, xclDeviceInfo2* info) {
  *info = {};
  std::snprintf(info->mName, sizeof info->mName, "kemflow simulated card");
  info->mDataAlignment = 4096;
  return 0;
}

int xclLoadXclBin(xclDeviceHandle handle, const axlf* buffer) {
  return on_card(handle, [&](fabric::Card& card) {
    card.load(buffer);
    static_cast<Handle*>(handle)->device->register_axlf(buffer);
  });
}

int xclOpenContext(xclDeviceHandle, const xuid_t, unsigned, bool) { return 0; }
int xclCloseContext(xclDeviceHandle, const xuid_t, unsigned) { return 0; }

xclBufferHandle xclAllocUserPtrBO(xclDeviceHandle handle, void* userptr, size_t size,
                                  unsigned flags) {
  return on_card(handle, [&](fabric::Card& card) { return card.allocate(userptr, size, flags); });
}

xclBufferHandle xclAllocBO(xclDeviceHandle handle, size_t size, int, unsigned flags) {
  return xclAllocUserPtrBO(handle, nullptr, size, flags);
}

void xclFreeBO(xclDeviceHandle handle, xclBufferHandle boHandle) {
  on_card(handle, [&](fabric::Card& card) { card.release(boHandle); });
}

void* xclMapBO(xclDeviceHandle handle, xclBufferHandle boHandle, bool) {
  void* view = nullptr;
  on_card(handle, [&](fabric::Card& card) { view = card.buffer(boHandle).view; });
  return view;
}

int xclUnmapBO(xclDeviceHandle, xclBufferHandle, void*) { return 0; }

int xclGetBOProperties(xclDeviceHandle handle, xclBufferHandle boHandle,
                       xclBOProperties* properties) {
  return on_card(handle, [&](fabric::Card& card) {
    const fabric::Buffer& buffer = card.buffer(boHandle);
    *properties = {boHandle, buffer.flags, buffer.size, buffer.address, 0};
  });
}

int xclSyncBO(xclDeviceHandle handle, xclBufferHandle boHandle, xclBOSyncDirection dir, size_t size,
              size_t offset) {
  const Verb verb = dir == XCL_BO_SYNC_BO_TO_DEVICE ? Verb::flush : Verb::invalidate;
  return on_card(handle, [&](fabric::Card& card) { card.sync(boHandle, verb, size, offset); });
}

int xclExecBuf(xclDeviceHandle handle, xclBufferHandle cmdBO) {
  return on_card(handle, [&](fabric::Card& card) { card.execute(cmdBO); });
}

int xclExecWait(xclDeviceHandle handle, int timeoutMilliSec) {
  const std::chrono::milliseconds timeout(timeoutMilliSec);
  const int ended = on_card(handle, [&](fabric::Card& card) { return card.wait(timeout); });
  return std::max(ended, 0);  // a dead simulator is a time-out: XRT would retry an error for ever
}

extern "C" {

// Every other entry point is linked to this.
int kemflow_unsupported() { return -ENOSYS; }

// These act on the card that was opened last.
int kemflow_inject(int fault) {
  if (newest == nullptr) return -1;
  return on_card(newest, [&](fabric::Card& card) { card.fabric().order(Verb::inject, 0, fault); });
}

int kemflow_fail_commands() {
  if (newest == nullptr) return -1;
  return on_card(newest, [](fabric::Card& card) { card.end_commands_in(ERT_CMD_STATE_ERROR); });
}

int kemflow_calls(int unit) {
  if (newest == nullptr) return -1;
  return on_card(newest, [&](fabric::Card& card) { return card.calls(unit); });
}
}

// The emulation's device class asks this of its own shim, and takes null for "no".
namespace xclcpuemhal2 {
struct CpuemShim {
  static CpuemShim* handleCheck(void*);
};
CpuemShim* CpuemShim::handleCheck(void*) { return nullptr; }
}  // namespace xclcpuemhal2
