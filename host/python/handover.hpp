// How a transport passes from one extension module to another: in a capsule, to be moved out.
#pragma once
#include <memory>

#include "kemflow/transport.hpp"

namespace kemflow {

using Handover = std::unique_ptr<Transport>;

}  // namespace kemflow
