#include "kemflow/xrt.hpp"

namespace kemflow {

Device open_xrt(const std::string& xclbin, const XrtOptions& options) {
  Device device(xrt_transport(xclbin, options));
  for (const std::string& scheme : device.identity().schemes) device.self_test(scheme);
  return device;
}

}  // namespace kemflow
