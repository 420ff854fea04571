// A device with the library's policy on faults: bounded waits, and no use after a loss.
#pragma once

#include <atomic>
#include <optional>

#include "lib/base/error.h"
#include "lib/base/spin.h"
#include "lib/device/device.h"

namespace k1b {

class GuardedDevice {
 public:
  GuardedDevice(std::unique_ptr<Device> device, std::chrono::milliseconds timeout)
      : device_(std::move(device)), timeout_(timeout) {}
  ~GuardedDevice();
  GuardedDevice(const GuardedDevice&) = delete;
  GuardedDevice& operator=(const GuardedDevice&) = delete;

  const Device::Properties& properties() const { return device_->properties(); }

  // Why the device is lost, if it is.
  Error loss() const { return loss_; }

  // Gives the device up. The first cause stands.
  void lose(Error cause);

  // Calls a method of the device. Any failure but a shortage of memory loses it: CUDA's sticky
  // errors last as long as the process, and a device that fails in other ways has earned no trust.
  template <class Method, class... Arguments>
  auto call(Method method, const Arguments&... arguments) {
    loss().throw_if_failed();
    try {
      return (*device_.*method)(arguments...);
    } catch (const Error& error) {
      if (error.status != K1B_ERROR_DEVICE_MEMORY && error.status != K1B_ERROR_HOST_MEMORY) {
        lose(error);
      }
      throw;
    }
  }

  // Returns when the queue is idle, and says when it was last seen busy, if it was. If it throws,
  // the device is lost. It keeps the CPU for `spin`, and then sleeps between its looks.
  std::optional<Clock::time_point> wait(Queue queue, Clock::duration spin = {});

 private:
  std::unique_ptr<Device> device_;
  std::chrono::milliseconds timeout_;
  std::atomic<Error> loss_;
};

}  // namespace k1b
