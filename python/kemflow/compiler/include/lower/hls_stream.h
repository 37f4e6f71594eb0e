// hls::stream as the lowering sees it: each access is an opaque call.
#pragma once

extern "C" {
void hls_lower_read(void* stream, void* value, unsigned long bytes);
void hls_lower_write(void* stream, const void* value, unsigned long bytes);
bool hls_lower_has_data(void* stream);
}

#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))

namespace hls {

template <class T>
class stream {
 public:
  stream() = default;
  explicit stream(const char* /*name*/) {}
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;

  bool empty() { return !hls_lower_has_data(this); }
  void write(const T& value) { hls_lower_write(this, &value, sizeof(T)); }
  void read(T& value) { value = read(); }
  T read() {
    T value;
    hls_lower_read(this, &value, sizeof(T));
    return value;
  }
  bool read_nb(T& value) {
    const bool waiting = !empty();
    if (waiting) value = read();
    return waiting;
  }
};

}  // namespace hls

#pragma clang attribute pop
