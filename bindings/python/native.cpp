// The C calls over NumPy arrays, without the GIL. The Python code has checked their shapes.
#include <k1batch.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

namespace {

namespace nb = nanobind;

// A row's bytes are adjacent, and the rows any distance apart but backwards.
using Matrix = nb::ndarray<const uint8_t, nb::ndim<2>, nb::device::cpu>;
template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Output = nb::ndarray<uint8_t, nb::c_contig, nb::device::cpu>;

k1b_in in(const Matrix& rows) { return {rows.data(), static_cast<size_t>(rows.stride(0))}; }

// One with no columns is not wanted.
k1b_out out(const Output& rows) {
  return {rows.shape(1) == 0 ? nullptr : rows.data(), rows.shape(1)};
}

void check(k1b_status status) {
  if (status == K1B_OK) return;
  const nb::object type = nb::module_::import_("k1batch._results").attr("Error");
  PyErr_SetObject(type.ptr(), type(k1b_status_string(status), status).ptr());
  throw nb::python_error();
}

// Python ends a daemon thread that asks for the GIL while the interpreter exits, by unwinding it.
// The frames above this one cannot be unwound without the GIL, so that thread stays here instead.
template <class Work>
void without_gil(Work work) {
  PyThreadState* const state = PyEval_SaveThread();
  work();
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

class Context {
 public:
  Context(k1b_backend backend, int32_t device, uint32_t threads, uint64_t max_device_memory,
          k1b_engine max_cpu_engine) {
    k1b_config config;
    k1b_config_init(&config, sizeof config);
    config.backend = backend;
    config.device = device;
    config.threads = threads;
    config.max_cpu_engine = max_cpu_engine;
    if (max_device_memory != 0) config.max_device_memory = max_device_memory;
    k1b_context* opened = nullptr;
    k1b_status status = K1B_OK;
    without_gil([&] { status = k1b_open(&config, &opened); });
    check(status);
    context_.reset(opened, k1b_close);
  }

  // Calls that are running keep it open until they end.
  void close() { context_.reset(); }

  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    const std::shared_ptr<k1b_context> context = context_;
    if (!context) throw nb::value_error("the context is closed");
    k1b_status status = K1B_OK;
    without_gil([&] { status = function(context.get(), arguments...); });
    check(status);
  }

 private:
  std::shared_ptr<k1b_context> context_;
};

nb::tuple info_of(const Context& context) {
  constexpr std::array kBackends = {"auto", "cuda", "cpu", "reference"};
  k1b_info info;
  context.call(k1b_get_info, &info, sizeof info);
  return nb::make_tuple(
      kBackends.at(static_cast<size_t>(info.backend)), static_cast<const char*>(info.device_name),
      k1b_status_string(info.device_status), info.threads, info.gpu_rows, info.cpu_rows,
      info.device_faults, k1b_engine_name(info.cpu_engine), info.cpu_faults);
}

// Calls convert(item, size, row) for each item of a column and row of the output.
template <class Convert>
void for_each_item(const Vector<uint8_t>& bytes, const Vector<uint64_t>& offsets,
                   const Output& rows, Convert convert) {
  without_gil([&] {
    for (size_t i = 0; i < rows.shape(0); ++i) {
      const uint64_t end = std::min<uint64_t>(offsets(i + 1), bytes.size());
      const uint64_t start = std::min(offsets(i), end);
      convert(bytes.data() + start, end - start, rows.data() + i * rows.shape(1));
    }
  });
}

void gather(const Vector<uint8_t>& bytes, const Vector<uint64_t>& offsets, const Output& rows) {
  for_each_item(bytes, offsets, rows, [&](const uint8_t* item, size_t size, uint8_t* row) {
    std::copy_n(item, std::min(size, rows.shape(1)), row);
  });
}

void from_der(const Vector<uint8_t>& bytes, const Vector<uint64_t>& offsets, bool lax,
              const Output& rows) {
  for_each_item(bytes, offsets, rows, lax ? k1b_signature_from_der_lax : k1b_signature_from_der);
}

void ecdsa(const Context& context, const Matrix& digests, const Matrix& signatures,
           const Matrix& keys, const Matrix& key_sizes, k1b_high_s high_s, const Output& valid) {
  context.call(k1b_ecdsa_verify, valid.size(), in(digests), in(signatures), in(keys), in(key_sizes),
               high_s, valid.data());
}

void recover(const Context& context, const Matrix& digests, const Matrix& signatures,
             const Matrix& ids, k1b_high_s high_s, const Output& keys, const Output& addresses,
             const Output& valid) {
  context.call(k1b_ecdsa_recover, valid.size(), in(digests), in(signatures), in(ids), high_s,
               out(keys), out(addresses), valid.data());
}

void schnorr(const Context& context, const Matrix& messages, const Matrix& signatures,
             const Matrix& keys, const Output& valid) {
  context.call(k1b_schnorr_verify, valid.size(), in(messages), messages.shape(1), in(signatures),
               in(keys), valid.data());
}

void tweak(const Context& context, const Matrix& internal_keys, const Matrix& tweaks,
           const Matrix& output_keys, const Matrix& parities, const Output& valid) {
  context.call(k1b_tweak_check, valid.size(), in(internal_keys), in(tweaks), in(output_keys),
               in(parities), valid.data());
}

void senders(const Context& context, const Vector<uint8_t>& bytes, const Vector<uint64_t>& offsets,
             uint64_t chain_id, k1b_high_s high_s, const Output& addresses, const Output& valid,
             const Output& reasons) {
  if (offsets(valid.size()) > bytes.size())
    throw nb::value_error("transactions: an offset is past the data");
  context.call(k1b_ethereum_senders, valid.size(), bytes.data(), offsets.data(), chain_id, high_s,
               out(addresses), valid.data(), reasons.data());
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own.
NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);
  module.def("version", k1b_version).def("gather", gather).def("from_der", from_der);
  nb::class_<Context>(module, "Context")
      .def(nb::init<k1b_backend, int32_t, uint32_t, uint64_t, k1b_engine>())
      .def("close", &Context::close)
      .def("info", info_of)
      .def("ecdsa", ecdsa)
      .def("recover", recover)
      .def("schnorr", schnorr)
      .def("tweak", tweak)
      .def("senders", senders);
}
