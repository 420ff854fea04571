#include "lib/device/guarded_device.h"

#include <thread>

namespace k1b {

GuardedDevice::~GuardedDevice() {
  if (loss() != K1B_OK) device_->abandon();
}

void GuardedDevice::lose(k1b_status cause) {
  k1b_status none = K1B_OK;
  loss_.compare_exchange_strong(none, cause);
}

void GuardedDevice::wait(Queue queue, std::chrono::microseconds spin) {
  using Clock = std::chrono::steady_clock;
  const k1b_status status = status_of([&] {
    const Clock::time_point start = Clock::now();
    // The clock is read before the poll, so a process that was suspended does not blame the device.
    for (Clock::duration waited{}; !call(&Device::is_idle, queue);) {
      require(waited < timeout_, K1B_ERROR_DEVICE_TIMEOUT);
      if (waited >= spin) std::this_thread::sleep_for(std::chrono::microseconds(50));
      waited = Clock::now() - start;
    }
  });
  if (status == K1B_OK) return;
  lose(status);
  throw Error{loss()};
}

}  // namespace k1b
