// hls::task as the lowering sees it: a call that names a function and its streams.
#pragma once
#include "hls_stream.h"

#define hls_thread_local

extern "C" void hls_lower_task(void* task, ...);

namespace hls {

class __attribute__((unused)) task {
 public:
  template <class... T>
  __attribute__((nodebug)) task(void (*process)(stream<T>&...), stream<T>&... streams) {
    hls_lower_task(this, process, &streams...);
  }
};

}  // namespace hls
