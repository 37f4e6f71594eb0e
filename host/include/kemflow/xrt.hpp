// A core in an xclbin, through XRT. A library built without XRT throws DeviceError here.
#pragma once
#include <chrono>

#include "kemflow.hpp"

namespace kemflow {

struct XrtOptions {
  unsigned card = 0;                        // XRT's index of the device
  std::chrono::milliseconds timeout{5000};  // for one transfer
};

// Loads the xclbin, and passes the known-answer test of every scheme in it.
Device open_xrt(const std::string& xclbin, const XrtOptions& options = {});

// Two pairs of buffers for each compute unit, so that one is filled while the other is in use.
// Once a transfer has failed it refuses all but a wipe. Nothing here can reset a hung unit.
std::unique_ptr<Transport> xrt_transport(const std::string& xclbin, const XrtOptions& options = {});

}  // namespace kemflow
