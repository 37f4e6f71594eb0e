// Stops a C simulation at an index or a shift that the circuit would wrap in silence. These are
// the handlers of clang's checks, so that no sanitizer library is needed.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace hls {
namespace sim {

// What clang's description of each check begins with.
struct SourceLine {
  const char* file;
  uint32_t line;
};

using Value = uintptr_t;

[[noreturn]] inline void stop(const SourceLine* at, const char* fault) {
  std::fprintf(stderr, "%s:%u: %s\n", at->file, at->line, fault);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

// NOLINTBEGIN(bugprone-reserved-identifier): clang chose the names
extern "C" {
[[gnu::used]] inline void __ubsan_handle_out_of_bounds_abort(const SourceLine* at, Value) {
  stop(at, "an index lies outside its array");
}
[[gnu::used]] inline void __ubsan_handle_shift_out_of_bounds_abort(const SourceLine* at, Value,
                                                                   Value) {
  stop(at, "a shift is by a negative amount, or by the width or more");
}
[[gnu::used]] inline void __ubsan_handle_divrem_overflow_abort(const SourceLine* at, Value, Value) {
  stop(at, "a division by zero");
}
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace sim
}  // namespace hls
