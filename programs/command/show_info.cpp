// `info`.
#include <fmt/format.h>

#include "programs/command/commands.h"
#include "programs/shared/calls.h"
#include "programs/shared/program.h"

namespace k1b::cli {
namespace {

template <class... Arguments>
void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  client::write_output(fmt::format(format, std::forward<Arguments>(arguments)...));
}

void list_devices() {
  for (int device = 0;; ++device) {
    std::array<char, 256> name{};
    const k1b_status status = k1b_device_name(device, name.data(), name.size());
    if (status != K1B_OK) {
      if (device == 0) print("devices: none ({})\n", k1b_status_string(status));
      return;
    }
    print("device {}: {}\n", device, name.data());
  }
}

}  // namespace

int show_info(const k1b_config& config) {
  print("version: {}\n", k1b_version());
  list_devices();
  const k1batch::Context context(config);
  const k1b_info info = context.info();
  print("backend: {}\nCPU engine: {}\nthreads: {}\n", client::name_of_backend(info.backend),
        k1b_engine_name(info.cpu_engine), info.threads);
  print("one-row calls: {}\n", k1b_engine_name(k1batch::one_info().engine));
  if (info.device_status != K1B_OK)
    print("GPU not used: {}\n", k1b_status_string(info.device_status));
  if (info.cuda_error != 0) print("CUDA's error: {}\n", info.cuda_error);
  if (info.backend == K1B_BACKEND_CUDA) {
    print("memory: {} MiB on the device, {} MiB pinned\n", info.device_bytes >> 20,
          info.pinned_bytes >> 20);
    if (config.backend == K1B_BACKEND_AUTO) {
      print("GPU used from: {} ecdsa, {} recover, {} schnorr or {} tweak rows\n",
            info.gpu_min_rows[K1B_CALL_ECDSA], info.gpu_min_rows[K1B_CALL_RECOVER],
            info.gpu_min_rows[K1B_CALL_SCHNORR], info.gpu_min_rows[K1B_CALL_TWEAK]);
    }
  }
  k1batch::throw_on_error(k1b_self_test(context.get()));
  // An engine that failed when the context opened is no longer there to fail again.
  if (info.cpu_faults != 0 || k1batch::one_info().faults != 0)
    throw k1batch::Error(K1B_ERROR_SELF_TEST);
  print("self-test: passed\n");
  return 0;
}

}  // namespace k1b::cli
