// hls::task for C simulation: a coroutine that calls its function for ever.
#pragma once
#include "hls_stream.h"

#define hls_thread_local static

namespace hls {

class __attribute__((unused)) task {
 public:
  template <class... T>
  task(void (*process)(stream<T>&...), stream<T>&... streams) {
    sim::Scheduler::instance().spawn([process, &streams...] { process(streams...); });
  }
};

}  // namespace hls
