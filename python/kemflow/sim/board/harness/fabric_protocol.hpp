// The pipe to fabric_server.cpp, which fabric.py and xrt_shim.cpp both use. All is 64-bit words.
#pragma once
#include <cstdint>

namespace fabric {

// Each order is answered by one word, which is zero unless it says otherwise.
enum class Verb : uint64_t {  // NOLINT(performance-enum-size)
  program,                    // `value` fresh compute units, and no fault
  read_register,              // answers with its value
  write_register,             // writes `value`
  map,                        // `value` words of memory
  unmap,
  flush,       // the `value` words that follow go to memory
  invalidate,  // answers with a count, then that many words: `value`, or none if the cache is stale
  inject,      // the Fault `value`, until the next `program`
};

struct Order {
  Verb verb;
  uint64_t address;
  uint64_t value;
};

// A register's address is the sum of these and its offset.
constexpr uint64_t kUnitStride = 0x20000;
constexpr uint64_t kCounter = 0x10000;

enum class Fault : uint8_t {
  none,
  hang,         // memory never answers
  read_error,   // on the first burst of a call
  write_error,  // likewise, and that burst is lost
  lost_flush,
  lost_invalidate,
};

}  // namespace fabric
