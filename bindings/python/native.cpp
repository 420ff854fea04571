// The C calls over NumPy arrays, without the GIL. The Python code has checked their shapes.
#include <array>
#include <memory>

#include "work.h"

namespace {

// A row's bytes are adjacent, and the rows any distance apart but backwards.
using Matrix = nb::ndarray<const uint8_t, nb::ndim<2>, nb::device::cpu>;
using Output = Array<uint8_t>;

// These give the rows from `first` on.

k1b_in in(const Matrix& rows, size_t first) {
  const auto stride = static_cast<size_t>(rows.stride(0));
  return {rows.data() + first * stride, stride};
}

// One with no columns is not wanted.
k1b_out out(const Output& rows, size_t first) {
  return {rows.shape(1) == 0 ? nullptr : rows.data() + first * rows.shape(1), rows.shape(1)};
}

void check(k1b_status status) {
  if (status == K1B_OK) return;
  const nb::object type = nb::module_::import_("k1batch._results").attr("Error");
  PyErr_SetObject(type.ptr(), type(k1b_status_string(status), status).ptr());
  throw nb::python_error();
}

// What takes about a fifth of a second on a slow machine, and far longer than a call's own start.
Slice slice_for(const k1b_info& info) {
  constexpr std::array<size_t, 5> kRowsByEngine = {0, 2048, 8192, 16384, 4096};
  const size_t on_cpu = info.threads * kRowsByEngine.at(static_cast<size_t>(info.cpu_engine));
  return {info.backend == K1B_BACKEND_CUDA ? size_t{2} << 20 : on_cpu, info.threads << 25};
}

class Context {
 public:
  Context(k1b_backend backend, int32_t device, uint32_t threads, uint64_t max_device_memory,
          k1b_engine max_cpu_engine, uint32_t timeout_ms, uint64_t gpu_min_rows) {
    k1b_config config;
    k1b_config_init(&config, sizeof config);
    config.backend = backend;
    config.device = device;
    config.threads = threads;
    config.max_cpu_engine = max_cpu_engine;
    config.gpu_min_rows = gpu_min_rows;
    if (timeout_ms != 0) config.timeout_ms = timeout_ms;
    if (max_device_memory != 0) config.max_device_memory = max_device_memory;
    k1b_context* opened = nullptr;
    k1b_status status = K1B_OK;
    without_gil([&] { status = k1b_open(&config, &opened); });
    check(status);
    context_.reset(opened, k1b_close);
  }

  // Calls that are running keep it open until they end.
  void close() { context_.reset(); }

  void self_test() const {
    const std::shared_ptr<k1b_context> context = open();
    k1b_status status = K1B_OK;
    without_gil([&] { status = k1b_self_test(context.get()); });
    check(status);
  }

  k1b_info info() const {
    k1b_info info;
    check(k1b_get_info(open().get(), &info, sizeof info));
    return info;
  }

  // Calls call(context, first, count) on slices of the rows. Each has `row_bytes`, or those of its
  // item.
  template <class Call>
  void run(size_t rows, std::span<const k1b_bytes> items, size_t row_bytes, Call call) const {
    const std::shared_ptr<k1b_context> context = open();
    Slice most = slice_for(info());
    most.rows = std::min(most.rows, most.bytes / std::max<size_t>(row_bytes, 1));
    k1b_status status = K1B_OK;
    in_slices(rows, items, most, [&](size_t first, size_t count, size_t /*bytes*/) {
      status = call(context.get(), first, count);
      return status == K1B_OK;
    });
    check(status);
  }

 private:
  std::shared_ptr<k1b_context> open() const {
    if (!context_) throw nb::value_error("the context is closed");
    return context_;
  }

  std::shared_ptr<k1b_context> context_;
};

nb::tuple info_of(const Context& context) {
  const k1b_info info = context.info();
  return nb::make_tuple(info.backend, static_cast<const char*>(info.device_name),
                        k1b_status_string(info.device_status), info.threads, info.gpu_rows,
                        info.cpu_rows, info.device_faults, k1b_engine_name(info.cpu_engine),
                        info.cpu_faults);
}

void ecdsa(const Context& context, const Matrix& digests, const Matrix& signatures,
           const Matrix& keys, const Matrix& key_sizes, k1b_high_s high_s, const Output& valid) {
  expect_rows(valid.size(), digests, signatures, keys, key_sizes);
  context.run(valid.size(), {}, 0, [&](k1b_context* open, size_t at, size_t count) {
    return k1b_ecdsa_verify(open, count, in(digests, at), in(signatures, at), in(keys, at),
                            in(key_sizes, at), high_s, valid.data() + at);
  });
}

void recover(const Context& context, const Matrix& digests, const Matrix& signatures,
             const Matrix& ids, k1b_high_s high_s, const Output& keys, const Output& addresses,
             const Output& valid) {
  expect_rows(valid.size(), digests, signatures, ids);
  context.run(valid.size(), {}, 0, [&](k1b_context* open, size_t at, size_t count) {
    return k1b_ecdsa_recover(open, count, in(digests, at), in(signatures, at), in(ids, at), high_s,
                             out(keys, at), out(addresses, at), valid.data() + at);
  });
}

void schnorr(const Context& context, const Matrix& messages, const Matrix& signatures,
             const Matrix& keys, const Output& valid) {
  expect_rows(valid.size(), messages, signatures, keys);
  context.run(valid.size(), {}, messages.shape(1), [&](k1b_context* open, size_t at, size_t count) {
    return k1b_schnorr_verify(open, count, in(messages, at), messages.shape(1), in(signatures, at),
                              in(keys, at), valid.data() + at);
  });
}

void schnorr_of(const Context& context, const Spans& messages, const Matrix& signatures,
                const Matrix& keys, const Output& valid) {
  expect_rows(valid.size(), messages, signatures, keys);
  const std::span items = items_of(messages);
  context.run(valid.size(), items, 0, [&](k1b_context* open, size_t at, size_t count) {
    return k1b_schnorr_verify_messages(open, count, &items[at], in(signatures, at), in(keys, at),
                                       valid.data() + at);
  });
}

void tweak(const Context& context, const Matrix& internal_keys, const Matrix& tweaks,
           const Matrix& output_keys, const Matrix& parities, const Output& valid) {
  expect_rows(valid.size(), internal_keys, tweaks, output_keys, parities);
  context.run(valid.size(), {}, 0, [&](k1b_context* open, size_t at, size_t count) {
    return k1b_tweak_check(open, count, in(internal_keys, at), in(tweaks, at), in(output_keys, at),
                           in(parities, at), valid.data() + at);
  });
}

void senders(const Context& context, const Spans& transactions, uint64_t chain_id,
             k1b_high_s high_s, const Output& addresses, const Output& valid,
             const Output& reasons) {
  const std::span items = items_of(transactions);
  context.run(valid.size(), items, 0, [&](k1b_context* open, size_t at, size_t count) {
    return k1b_ethereum_senders_of(open, count, &items[at], chain_id, high_s, out(addresses, at),
                                   valid.data() + at, reasons.data() + at);
  });
}

void authorities(const Context& context, const Spans& authorizations, uint64_t chain_id,
                 const Output& addresses, const Output& valid, const Output& reasons) {
  const std::span items = items_of(authorizations);
  context.run(valid.size(), {}, 0, [&](k1b_context* open, size_t at, size_t count) {
    return k1b_ethereum_authorities(open, count, &items[at], chain_id, out(addresses, at),
                                    valid.data() + at, reasons.data() + at);
  });
}

void hash(const Context& context, const Spans& spans, bool are_transactions,
          const Output& digests) {
  expect_rows(spans.shape(0), digests);
  const std::span items = items_of(spans);
  context.run(items.size(), items, 0, [&](k1b_context* open, size_t at, size_t count) {
    return (are_transactions ? k1b_ethereum_hashes : k1b_keccak256)(open, count, &items[at],
                                                                    out(digests, at));
  });
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own.
NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);
  module.def("version", k1b_version);
  define_columns(module);
  define_conversions(module);
  define_forms(module);
  nb::class_<Context>(module, "Context")
      .def(nb::init<k1b_backend, int32_t, uint32_t, uint64_t, k1b_engine, uint32_t, uint64_t>())
      .def("self_test", &Context::self_test)
      .def("close", &Context::close)
      .def("info", info_of)
      .def("threads", [](const Context& context) { return context.info().threads; })
      .def("ecdsa", ecdsa)
      .def("recover", recover)
      .def("schnorr", schnorr)
      .def("schnorr_of", schnorr_of)
      .def("tweak", tweak)
      .def("hash", hash)
      .def("senders", senders)
      .def("authorities", authorities);
}
