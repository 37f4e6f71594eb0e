// kemflow._xrt: apart from kemflow._host, so that importing kemflow does not need XRT's library.
#include <pybind11/chrono.h>
#include <pybind11/pybind11.h>

#include <utility>

#include "../src/secrets.hpp"
#include "handover.hpp"
#include "kemflow/xrt.hpp"

namespace py = pybind11;
using namespace kemflow;  // NOLINT(google-build-using-namespace)

namespace {

// Lets Ctrl-C end a long batch between two transfers, and leaves the device fit for use.
class Interruptible : public Transport {
 public:
  explicit Interruptible(std::unique_ptr<Transport> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] size_t buffer_words() const override { return inner_->buffer_words(); }
  [[nodiscard]] size_t depth() const override { return inner_->depth(); }

  void submit(const Words& request, size_t reply_words) override {
    inner_->submit(request, reply_words);
    ++in_flight_;
  }

  Reply collect() override {
    check_signals();
    --in_flight_;
    return inner_->collect();
  }

  void abandon() noexcept override {
    if (!std::exchange(interrupted_, false) || !drain()) inner_->abandon();
    in_flight_ = 0;
  }

  bool reset() override { return inner_->reset(); }

 private:
  void check_signals() {
    const py::gil_scoped_acquire gil;
    interrupted_ = PyErr_CheckSignals() != 0;
    if (interrupted_) throw py::error_already_set();
  }

  bool drain() noexcept {
    try {
      for (; in_flight_ != 0; --in_flight_) {
        Reply dropped = inner_->collect();
        wipe(dropped.words);
      }
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  std::unique_ptr<Transport> inner_;
  size_t in_flight_ = 0;
  bool interrupted_ = false;
};

py::capsule transport(const std::string& xclbin, unsigned card, std::chrono::milliseconds timeout) {
  auto handover = std::make_unique<Handover>();
  {
    const py::gil_scoped_release released;
    *handover = std::make_unique<Interruptible>(xrt_transport(xclbin, {card, timeout}));
  }
  return {handover.release(), [](void* held) { delete static_cast<Handover*>(held); }};
}

}  // namespace

PYBIND11_MODULE(_xrt, module) {
  py::module_::import("kemflow._host");  // which translates our exceptions
  module.def("transport", &transport);
}
