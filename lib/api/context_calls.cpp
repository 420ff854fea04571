// The C entry points of contexts and devices.
#include <algorithm>

#include "lib/api/batch.h"
#include "lib/api/entry.h"
#include "lib/context/context.h"
#include "lib/device/name.h"

namespace {

using k1b::deref;
using k1b::enter;
using k1b::enter_with_stack;
using k1b::require;
using k1b::write_sized;

k1b_config default_config(size_t size) {
  return {size, K1B_BACKEND_AUTO, 0, 0, 10'000, uint64_t{1} << 30, 0, K1B_ENGINE_BEST};
}

k1b_config checked(const k1b_config* given) {
  k1b_config config = default_config(sizeof config);
  if (given == nullptr) return config;
  // Fields that an older header lacks keep their defaults, and those of a newer one must be as
  // k1b_config_init left them.
  const size_t size = given->size;
  require(size >= offsetof(k1b_config, max_cpu_engine) && size <= 4096, K1B_ERROR_BAD_CONFIG);
  const size_t known = std::min(size, sizeof config);
  const auto* bytes = reinterpret_cast<const uint8_t*>(given);
  std::memcpy(&config, bytes, known);
  require(std::all_of(bytes + known, bytes + size, [](uint8_t byte) { return byte == 0; }) &&
              config.backend >= K1B_BACKEND_AUTO && config.backend <= K1B_BACKEND_REFERENCE &&
              config.device >= 0 && config.threads <= K1B_MAX_THREADS && config.timeout_ms > 0 &&
              config.max_device_memory >= K1B_MIN_DEVICE_MEMORY &&
              k1b_engine_name(config.max_cpu_engine) != nullptr,
          K1B_ERROR_BAD_CONFIG);
  const bool wants_libsecp256k1 =
      config.backend == K1B_BACKEND_REFERENCE || config.max_cpu_engine == K1B_ENGINE_LIBSECP256K1;
  require(!wants_libsecp256k1 || k1b::last_resort::engine() == K1B_ENGINE_LIBSECP256K1,
          K1B_ERROR_BUILT_WITHOUT_LIBSECP256K1);
  return config;
}

}  // namespace

const char* k1b_version(void) { return K1B_VERSION; }

const char* k1b_engine_name(k1b_engine engine) {
  constexpr const char* kNames[] = {"best", "libsecp256k1", "avx2", "ifma", "scalar"};
  return engine >= K1B_ENGINE_BEST && engine <= K1B_ENGINE_SCALAR ? kNames[engine] : nullptr;
}

void k1b_config_init(k1b_config* config, size_t size) {
  if (config != nullptr) write_sized(default_config(size), config, size);
}

k1b_status k1b_open(const k1b_config* config, k1b_context** context) {
  if (context == nullptr) return K1B_ERROR_NULL_POINTER;
  *context = nullptr;
  return enter_with_stack([&] { *context = new k1b_context(checked(config)); });
}

void k1b_close(k1b_context* context) {
  const k1b::Visit visit;
  // A callback runs on one of the threads that closing would wait for.
  if (context == nullptr || context->is_inherited() || k1b::is_in_callback()) return;
  k1b::poll_until([&] { return context->orphans == 0; }, {});
  k1b::with_enough_stack([&] { delete context; });
}

k1b_status k1b_self_test(k1b_context* context) {
  return enter_with_stack([&] { deref(context).self_test(); });
}

k1b_status k1b_get_info(const k1b_context* context, k1b_info* info, size_t size) {
  return enter([&] { write_sized(deref(context).info(), &deref(info), size); });
}

k1b_status k1b_device_name(int32_t device, char* name, size_t size) {
  return enter_with_stack([&] {
    require(name != nullptr, K1B_ERROR_NULL_POINTER);
    const std::string found = k1b::device_name(device);
    if (size > 0) name[found.copy(name, size - 1)] = '\0';
  });
}
