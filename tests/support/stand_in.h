// A host stand-in for the device interface. It runs the real steps, completes late, and fails on
// demand. Linking it in place of lib/device/cuda_device.cpp makes the CUDA backend run without a
// GPU.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>

#include "cuda/kernels/launch.h"

namespace k1b::test {

constexpr int32_t kStickyCudaError = 719;

enum class Fault {
  kError,        // The call fails with a sticky error.
  kOutOfMemory,  // The call fails, and the device goes on.
  kHang,         // From this call on, no work completes.
  kDropWork,     // A copy or a launch reports success and does nothing.
};

inline k1b_status status_for(Fault fault) {
  return std::array<k1b_status, 4>{K1B_ERROR_DEVICE_FAULT, K1B_ERROR_DEVICE_MEMORY,
                                   K1B_ERROR_DEVICE_TIMEOUT, K1B_ERROR_STALE_OUTPUT}
      .at(static_cast<size_t>(fault));
}

// The knobs and gauges of all stand-in devices.
struct StandIn {
  k1b_status open_status = K1B_OK;
  uint8_t fresh_memory = 0xa5;
  std::function<void(Launch&, const Chunk&)> before_launch = {};  // May change either's memory.
  std::function<void(const Launch&, const Chunk&)> after_launch = {};

  std::atomic<Fault> fault = Fault::kError;
  std::atomic<int64_t> fail_at = INT64_MAX;       // Compared with `calls`.
  std::atomic<int64_t> fail_work_at = INT64_MAX;  // Compared with `work_calls`.
  std::atomic<bool> failed = false;
  std::atomic<bool> hung = false;  // While it is set, no work completes.

  // Every call but a poll of a queue that is still busy, whose number varies from run to run.
  std::atomic<int64_t> calls = 0;
  std::atomic<int64_t> work_calls = 0;  // Copies and launches.
  std::atomic<int64_t> polls = 0;
  std::atomic<size_t> held_queues = 0;  // Those that have been polled while it was hung.
  std::atomic<int64_t> allocations = 0;
  std::atomic<int64_t> live_bytes = 0;

  // Makes the call `index` calls from now fail, or the first after it that can.
  void fail(Fault kind, int64_t index) {
    fault = kind;
    failed = false;
    fail_at = calls + index;
  }

  // The same, counting only copies and launches.
  void fail_work(Fault kind, int64_t index) {
    fault = kind;
    fail_work_at = work_calls + index;
  }
};

StandIn& stand_in();

// Lets abandoned devices finish their work, frees them, and resets the knobs and gauges.
void reset_stand_in();

}  // namespace k1b::test
