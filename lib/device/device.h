// All that the library asks of a GPU. cuda_device.cpp implements it, and so does the tests'
// stand-in. Failures are thrown as Error.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "cuda/kernels/launch.h"
#include "lib/device/name.h"

namespace k1b {

enum class Memory { kDevice, kPinned };

// Work on one queue runs in order. Work on different queues may overlap.
using Queue = void*;

// Owns its memory and queues until it is destroyed. Threads may use different queues at once, once
// all have been created.
class Device {
 public:
  struct Properties {
    std::string name;
    uint32_t multiprocessors;
    size_t free_memory;
  };

  virtual ~Device() = default;

  virtual const Properties& properties() const = 0;

  // Aligned to 256 bytes. Kernels can reach both kinds.
  virtual uint8_t* allocate(Memory kind, size_t size) = 0;

  // An urgent queue's work goes ahead of other work that has not started. So does a launch that is
  // not long, on any queue.
  virtual Queue create_queue(bool urgent) = 0;

  // These two return before the work is done. A copy is between device and pinned memory.
  virtual void copy(Queue queue, void* destination, const void* source, size_t size) = 0;
  virtual void launch(Queue queue, const Launch& launch, const Chunk& chunk) = 0;

  // Never blocks.
  virtual bool is_idle(Queue queue) = 0;

  // Makes the destructor free nothing: a lost device may still write, and freeing would wait on it.
  virtual void abandon() noexcept = 0;
};

std::unique_ptr<Device> open_device(int number);

}  // namespace k1b
