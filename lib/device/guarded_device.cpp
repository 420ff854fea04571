#include "lib/device/guarded_device.h"

#include "lib/system/system.h"

namespace k1b {

GuardedDevice::~GuardedDevice() {
  if (loss().failed() || !has_thread_data()) device_->abandon();
}

void GuardedDevice::lose(Error cause) {
  Error none;
  loss_.compare_exchange_strong(none, cause);
}

std::optional<Clock::time_point> GuardedDevice::wait(Queue queue, Clock::duration spin) {
  const Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> seen_busy;
  const auto is_idle = [&] {
    // The clock is read before the poll, so a process that was suspended does not blame the device.
    const Clock::time_point now = Clock::now();
    if (call(&Device::is_idle, queue)) return true;
    require(!seen_busy || now - start < timeout_, K1B_ERROR_DEVICE_TIMEOUT);
    seen_busy = now;
    return false;
  };
  const Error error = error_of([&] { poll_until(is_idle, spin); });
  if (!error.failed()) return seen_busy;
  lose(error);
  throw Error{loss()};
}

}  // namespace k1b
