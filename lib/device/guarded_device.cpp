#include "lib/device/guarded_device.h"

#include <thread>

#include "lib/base/thread_data.h"

namespace k1b {

GuardedDevice::~GuardedDevice() {
  if (loss().failed() || !has_thread_data()) device_->abandon();
}

void GuardedDevice::lose(Error cause) {
  Error none;
  loss_.compare_exchange_strong(none, cause);
}

void GuardedDevice::wait(Queue queue, std::chrono::microseconds spin) {
  using Clock = std::chrono::steady_clock;
  const Error error = error_of([&] {
    const Clock::time_point start = Clock::now();
    // The clock is read before the poll, so a process that was suspended does not blame the device.
    for (Clock::duration waited{}; !call(&Device::is_idle, queue);) {
      require(waited < timeout_, K1B_ERROR_DEVICE_TIMEOUT);
      if (waited < spin) {
        std::this_thread::yield();  // A caller that was just woken may be waiting for this CPU.
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
      waited = Clock::now() - start;
    }
  });
  if (!error.failed()) return;
  lose(error);
  throw Error{loss()};
}

}  // namespace k1b
