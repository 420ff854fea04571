#include "lib/gpu/slot.h"

#include "lib/gpu/delivery.h"
#include "lib/gpu/staging.h"

namespace k1b {
namespace {

// Leaves a quarter of the free memory to others, however high the cap.
size_t budget(const k1b_config& config, const Device::Properties& device) {
  const size_t bytes = std::min<size_t>(config.max_device_memory, device.free_memory / 4 * 3);
  require(bytes >= K1B_MIN_DEVICE_MEMORY, K1B_ERROR_DEVICE_MEMORY);
  return bytes;
}

}  // namespace

Workshop::Workshop(const k1b_config& config, ThreadPool& its_pool)
    : pool(its_pool),
      device(open_device(config.device), std::chrono::milliseconds(config.timeout_ms)),
      layout(budget(config, device.properties()), device.properties().multiprocessors),
      device_memory_(device.call(&Device::allocate, Memory::kDevice, layout.device_bytes())),
      pinned_memory_(device.call(&Device::allocate, Memory::kPinned, layout.pinned_bytes())) {
  generator = {reinterpret_cast<Affine<U256>*>(carve_device(layout.table_bytes())),
               layout.table_bits};
  Chunk chunk = {};
  chunk.generator = generator;
  Queue queue = device.call(&Device::create_queue, false);
  const Error error = error_of([&] { enqueue(queue, Plan(generator), chunk); });
  device.wait(queue);
  error.throw_if_failed();
}

void Workshop::enqueue(Queue queue, const Plan& plan, const Chunk& chunk) {
  for (const Launch& launch : plan) device.call(&Device::launch, queue, launch, chunk);
}

Slot::Slot(Workshop& workshop, const SlotSize& size, bool urgent)
    : workshop_(workshop),
      queue_(workshop.device.call(&Device::create_queue, urgent)),
      pinned_rows_(workshop.carve_pinned(size.input_bytes())),
      pinned_results_(workshop.carve_pinned(size.result_bytes())),
      device_rows_(workshop.carve_device(size.input_bytes())),
      jobs_(reinterpret_cast<Job*>(workshop.carve_device(size.job_bytes()))) {}

void Slot::launch(Kernels kernels, size_t depth) noexcept {
  launch_error_ = error_of([&] {
    GuardedDevice& device = workshop_.device;
    device.loss().throw_if_failed();  // A lost device may still be using the slot.
    const Plan plan(manifest.shape.checks, kernels, manifest.count, depth);
    const Ticket ticket = workshop_.next_ticket();
    final_ticket_ = plan.final_ticket(ticket);

    stage_rows(manifest, ticket, pinned_rows_, workshop_.pool);
    // A copy takes longer to start than a kernel takes to reach a few rows in pinned memory, or to
    // write bare verdicts there, which lie side by side.
    const bool copy_rows = kernels != Kernels::kPaired || manifest.extra.annexed != 0;
    const bool copy_results = !manifest.result_format.is_bare();
    if (copy_rows) {
      device.call(&Device::copy, queue_, device_rows_, pinned_rows_, manifest.input_bytes());
    }
    workshop_.enqueue(queue_, plan,
                      {.ticket = ticket,
                       .count = manifest.count,
                       .row_size = manifest.shape.size,
                       .group = plan.group(),
                       .result_format = manifest.result_format,
                       .rows = copy_rows ? device_rows_ : pinned_rows_,
                       .results = copy_results ? device_rows_ : pinned_results_,
                       .jobs = jobs_,
                       .generator = workshop_.generator});
    if (copy_results) {
      device.call(&Device::copy, queue_, pinned_results_, device_rows_,
                  size_t{manifest.count} * manifest.result_format.size());
    }
  });
}

Error Slot::land(std::chrono::microseconds spin) noexcept {
  GuardedDevice& device = workshop_.device;
  return error_of([&] {
    device.wait(queue_, spin);  // Even after a failed launch: part of it may be running.
    launch_error_.throw_if_failed();
    const Error error = error_of(
        [&] { deliver_results(manifest, final_ticket_, pinned_results_, workshop_.pool); });
    if (error.failed()) device.lose(error);
    error.throw_if_failed();
  });
}

}  // namespace k1b
