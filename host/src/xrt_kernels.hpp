// Loads an xclbin and opens its compute units. What differs between releases of XRT is here.
#pragma once
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

#if __has_include(<xrt/experimental/xrt_xclbin.h>)
#include <xrt/experimental/xrt_xclbin.h>
#else
#include <experimental/xrt_xclbin.h>
#endif

#if __has_include(<xrt/xrt_hw_context.h>)  // from 2.15
#include <xrt/xrt_hw_context.h>
#define KEMFLOW_HW_CONTEXT
#endif

#include <cerrno>
#include <cstring>
#include <fstream>

#include "kemflow/kemflow.hpp"

namespace kemflow {

struct Argument {
  int index;
  const char* name;
  uint64_t offset;
};
constexpr Argument kSource{0, "source", 0x10};
constexpr Argument kDestination{1, "destination", 0x1c};
constexpr Argument kSourceWords{2, "source_words", 0x28};
constexpr Argument kDestinationWords{3, "destination_words", 0x30};

// XRT trusts the lengths in the file, so a short or foreign one must not reach it.
inline xrt::xclbin read_xclbin(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError(path + ": " + std::strerror(errno));
  axlf top{};
  file.read(reinterpret_cast<char*>(&top), sizeof top);
  if (!file || std::memcmp(top.m_magic, "xclbin2", sizeof top.m_magic) != 0) {
    throw UsageError(path + " is not an xclbin");
  }
  if (static_cast<uint64_t>(file.seekg(0, std::ios::end).tellg()) < top.m_header.m_length) {
    throw UsageError(path + " is cut short; copy it again");
  }
  return xrt::xclbin(path);
}

// As xrt::kernel takes them, each naming one compute unit: "kemflow:{kemflow_1}".
inline std::vector<std::string> unit_names(const xrt::xclbin& xclbin, const std::string& path) {
  const xrt::xclbin::kernel kernel = xclbin.get_kernel("kemflow");
  if (!kernel || kernel.get_cus().empty()) {
    throw DeviceError(path + " has no kernel named kemflow; build one with `kemflow overlay`");
  }
  const std::vector<xrt::xclbin::arg> arguments = kernel.get_args();
  for (const Argument& wanted : {kSource, kDestination, kSourceWords, kDestinationWords}) {
    const auto index = static_cast<size_t>(wanted.index);
    if (index >= arguments.size() || arguments[index].get_name() != wanted.name ||
        arguments[index].get_offset() != wanted.offset) {
      throw DeviceError(path + ": the kernel's argument " + std::to_string(index) + " is not `" +
                        wanted.name + "` at its offset; use the kemflow release that built it");
    }
  }
  std::vector<std::string> names;
  for (const xrt::xclbin::ip& unit : kernel.get_cus()) {
    const std::string name = unit.get_name();
    names.push_back("kemflow:{" + name.substr(name.find(':') + 1) + "}");
  }
  return names;
}

inline std::vector<xrt::kernel> open_units(xrt::device& device, const xrt::xclbin& xclbin,
                                           const std::vector<std::string>& names) {
  std::vector<xrt::kernel> units;
  units.reserve(names.size());
#ifdef KEMFLOW_HW_CONTEXT
  const xrt::hw_context context(device, device.register_xclbin(xclbin));
  for (const std::string& name : names) units.emplace_back(context, name);
#else
  const xrt::uuid id = device.load_xclbin(xclbin);
  for (const std::string& name : names) units.emplace_back(device, id, name);
#endif
  return units;
}

}  // namespace kemflow
