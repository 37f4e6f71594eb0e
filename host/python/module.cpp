// kemflow._host: the library as kemflow/device.py uses it. Every wait releases the GIL.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <utility>

#include "handover.hpp"
#include "kemflow/kemflow.hpp"

namespace py = pybind11;
using namespace kemflow;  // NOLINT(google-build-using-namespace)

namespace {

using Strings = std::vector<py::bytes>;

// Wraps a kemflow.device.Link.
class PythonTransport : public Transport {
 public:
  explicit PythonTransport(const py::object& link)
      : link_(link), buffer_words_(link.attr("buffer_words").cast<size_t>()) {}
  PythonTransport(const PythonTransport&) = delete;
  PythonTransport& operator=(const PythonTransport&) = delete;
  ~PythonTransport() override {  // NOLINT(bugprone-exception-escape)
    const py::gil_scoped_acquire gil;
    link_ = py::object();
  }

  [[nodiscard]] size_t buffer_words() const override { return buffer_words_; }

  void submit(const Words& request, size_t reply_words) override {
    const py::gil_scoped_acquire gil;
    const py::bytes sent(reinterpret_cast<const char*>(request.data()),
                         sizeof(uint64_t) * request.size());
    const auto [bytes, cycles] = link_.attr("exchange")(sent, reply_words)
                                     .cast<std::pair<py::bytes, std::optional<uint64_t>>>();
    const std::string_view received = bytes;
    reply_ = {Words(received.size() / sizeof(uint64_t)), cycles};
    std::memcpy(reply_.words.data(), received.data(), sizeof(uint64_t) * reply_.words.size());
  }

  Reply collect() override { return std::move(reply_); }

  void abandon() noexcept override {
    const py::gil_scoped_acquire gil;
    try {
      link_.attr("abandon")();
    } catch (py::error_already_set& error) {
      error.discard_as_unraisable(link_);
    }
  }

 private:
  py::object link_;
  size_t buffer_words_;
  Reply reply_;
};

template <class Work>
auto without_gil(const Work& work) {
  const py::gil_scoped_release released;
  return work();
}

// Python's bytes cannot change, so the views hold while `strings` lives.
ByteViews views(const Strings& strings) {
  ByteViews result;
  for (const std::string_view bytes : strings) {
    result.emplace_back(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  return result;
}

py::object python_error(const Error& error) {
  const char* name = "DeviceError";
  if (dynamic_cast<const UsageError*>(&error) != nullptr) name = "UsageError";
  if (dynamic_cast<const InvalidKeyError*>(&error) != nullptr) name = "InvalidKeyError";
  if (dynamic_cast<const InvalidCiphertextError*>(&error) != nullptr)
    name = "InvalidCiphertextError";
  // It may hold a file's name, which need not be UTF-8.
  const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
  return py::module_::import("kemflow.errors").attr(name)(message);
}

py::object to_python(const Bytes& bytes) {
  return py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}
py::object to_python(const KeyPair& pair) {
  return py::make_tuple(to_python(pair.ek), to_python(pair.dk));
}
py::object to_python(const Encapsulation& sent) {
  return py::make_tuple(to_python(sent.key), to_python(sent.ciphertext));
}
template <class T>
py::object to_python(const Outcome<T>& outcome) {
  try {
    return to_python(outcome.value());
  } catch (const Error& error) {
    return python_error(error);
  }
}

// Runs a batch, and lists its results. Each is freed as it goes, so that its memory serves again.
template <class Work>
py::list listed(const Work& work) {
  py::list results;
  for (auto& result : without_gil(work)) results.append(to_python(std::exchange(result, {})));
  return results;
}

void bind_kem(py::module_& module) {
  py::class_<Kem>(module, "Kem")
      .def_property_readonly("scheme", &Kem::scheme)
      .def("keygen",
           [](Kem& kem, size_t count) { return listed([&] { return kem.keygen_many(count); }); })
      .def("keygen_from",
           [](Kem& kem, const Strings& d, const Strings& z) {
             return listed([&kem, d = views(d), z = views(z)] { return kem.keygen_many(d, z); });
           })
      .def("encaps",
           [](Kem& kem, const Strings& eks) {
             return listed([&kem, eks = views(eks)] { return kem.encaps_many(eks); });
           })
      .def("encaps_from",
           [](Kem& kem, const Strings& eks, const Strings& m) {
             return listed(
                 [&kem, eks = views(eks), m = views(m)] { return kem.encaps_many(eks, m); });
           })
      .def("decaps", [](Kem& kem, const Strings& dks, const Strings& cts) {
        return listed(
            [&kem, dks = views(dks), cts = views(cts)] { return kem.decaps_many(dks, cts); });
      });
}

void bind_device(py::module_& module) {
  using Released = py::call_guard<py::gil_scoped_release>;
  py::class_<Device>(module, "Device")
      .def(py::init([](const py::capsule& capsule) {
        Handover transport = std::move(*capsule.get_pointer<Handover>());
        return without_gil([&] { return Device(std::move(transport)); });
      }))
      .def(py::init([](const py::object& link) {
        auto transport = std::make_unique<PythonTransport>(link);
        return without_gil([&] { return Device(std::move(transport)); });
      }))
      .def_property_readonly("format_version",
                             [](const Device& d) { return d.identity().format_version; })
      .def_property_readonly("schemes", [](const Device& d) { return d.identity().schemes; })
      .def_property_readonly("knobs", [](const Device& d) { return d.identity().knobs; })
      .def_property_readonly("last_run", &Device::last_run)
      .def("kem", &Device::kem)
      .def("self_test", &Device::self_test, Released())
      .def("close", &Device::close, Released());
}

}  // namespace

PYBIND11_MODULE(_host, module) {
  py::register_exception_translator([](std::exception_ptr thrown) {  // NOLINT(performance-*)
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const py::object raised = python_error(error);
      PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
    }
  });

  py::class_<Scheme>(module, "Scheme")
      .def_readonly("name", &Scheme::name)
      .def_readonly("ek_bytes", &Scheme::ek_bytes)
      .def_readonly("dk_bytes", &Scheme::dk_bytes)
      .def_readonly("ciphertext_bytes", &Scheme::ciphertext_bytes);
  py::class_<Run>(module, "Run")
      .def_readonly("jobs", &Run::jobs)
      .def_readonly("cycles", &Run::cycles)
      .def_readonly("seconds", &Run::seconds);
  module.attr("MAX_BATCH") = kMaxBatch;
  module.def("schemes", &schemes);
  module.def("find_scheme", &find_scheme);
  bind_kem(module);
  bind_device(module);
}
