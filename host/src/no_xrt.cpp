// Takes the place of xrt_transport.cpp where XRT is not installed.
#include "kemflow/xrt.hpp"

namespace kemflow {

std::unique_ptr<Transport> xrt_transport(const std::string&, const XrtOptions&) {
  throw DeviceError(
      "kemflow was built without XRT; install it (`apt install libxrt-dev uuid-dev`, or source "
      "its setup.sh), then build or install kemflow again");
}

}  // namespace kemflow
