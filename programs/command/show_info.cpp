// `info`.
#include <fmt/format.h>

#include "programs/command/commands.h"
#include "programs/shared/context.h"

namespace k1b::cli {
namespace {

void list_devices() {
  for (int device = 0;; ++device) {
    std::array<char, 256> name{};
    const k1b_status status = k1b_device_name(device, name.data(), name.size());
    if (status != K1B_OK) {
      if (device == 0) fmt::print("devices: none ({})\n", k1b_status_string(status));
      return;
    }
    fmt::print("device {}: {}\n", device, name.data());
  }
}

}  // namespace

int show_info(const k1b_config& config) {
  fmt::print("version: {}\n", k1b_version());
  list_devices();
  static_cast<void>(std::fflush(stdout));  // Before any error.
  const client::Context context(config);
  const k1b_info info = context.info();
  fmt::print("backend: {}\nthreads: {}\n", info.backend == K1B_BACKEND_CUDA ? "cuda" : "cpu",
             info.threads);
  if (info.device_status != K1B_OK)
    fmt::print("GPU not used: {}\n", k1b_status_string(info.device_status));
  if (info.backend == K1B_BACKEND_CUDA) {
    fmt::print("memory: {} MiB on the device, {} MiB pinned\n", info.device_bytes >> 20,
               info.pinned_bytes >> 20);
    if (config.backend == K1B_BACKEND_AUTO) {
      fmt::print("GPU used from: {} ecdsa, {} recover, {} schnorr or {} tweak rows\n",
                 info.gpu_min_rows[K1B_CALL_ECDSA], info.gpu_min_rows[K1B_CALL_RECOVER],
                 info.gpu_min_rows[K1B_CALL_SCHNORR], info.gpu_min_rows[K1B_CALL_TWEAK]);
    }
  }
  client::throw_on_error(k1b_self_test(context.get()));
  fmt::print("self-test: passed\n");
  return 0;
}

}  // namespace k1b::cli
