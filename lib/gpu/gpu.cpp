#include "lib/gpu/gpu.h"

#include <algorithm>
#include <utility>

#include "lib/gpu/staging.h"

namespace k1b {
namespace {

// A small call is over in well under this, and sleeping would add a fifth to it.
constexpr std::chrono::microseconds kSmallCallSpin{1000};

// One thread stages 20M to 40M rows a second.
constexpr size_t kStagingThreads = 4;

// Leaves a quarter of the free memory to others, however high the cap.
size_t budget(const k1b_config& config, const Device::Properties& device) {
  const size_t bytes = std::min<size_t>(config.max_device_memory, device.free_memory / 4 * 3);
  require(bytes >= K1B_MIN_DEVICE_MEMORY, K1B_ERROR_DEVICE_MEMORY);
  return bytes;
}

uint8_t* carve(uint8_t*& memory, size_t size) { return std::exchange(memory, memory + size); }

}  // namespace

Gpu::Gpu(const k1b_config& config, ThreadPool& pool)
    : pool_(pool),
      device_(open_device(config.device), std::chrono::milliseconds(config.timeout_ms)),
      layout_(budget(config, device_.properties()), device_.properties().multiprocessors),
      device_memory_(device_.call(&Device::allocate, Memory::kDevice, layout_.device_bytes())),
      pinned_memory_(device_.call(&Device::allocate, Memory::kPinned, layout_.pinned_bytes())),
      generator_{reinterpret_cast<Affine<>*>(carve(device_memory_, layout_.table_bytes())),
                 layout_.table_bits},
      small_slots_(make_slots(Layout::kSmallSlots, layout_.small, true)),
      large_slots_(make_slots(Layout::kLargeSlots, layout_.large, false)) {
  const SlotPool::Lease slot = large_slots_.wait_for_slot();
  Chunk chunk = {};
  chunk.generator = generator_;
  const Error error = error_of([&] { enqueue(slot->queue, Plan(generator_), chunk); });
  device_.wait(slot->queue);
  error.throw_if_failed();
}

std::vector<Slot> Gpu::make_slots(size_t count, const SlotSize& size, bool urgent) {
  std::vector<Slot> slots(count);
  for (Slot& slot : slots) {
    slot = {.queue = device_.call(&Device::create_queue, urgent),
            .pinned_rows = carve(pinned_memory_, size.input_bytes()),
            .pinned_results = carve(pinned_memory_, size.result_bytes()),
            .device_rows = carve(device_memory_, size.input_bytes()),
            .device_results = carve(device_memory_, size.result_bytes()),
            .jobs = reinterpret_cast<Job*>(carve(device_memory_, size.job_bytes()))};
  }
  return slots;
}

size_t Gpu::run(const Call& call, Kernels kernels) {
  const SlotSize& size = kernels == Kernels::kLatency ? layout_.small : layout_.large;
  // A call of middling size is cut finer, so that the GPU starts on it sooner.
  const size_t share = std::max(
      layout_.small.rows, call.count / Layout::kLargeSlots / kMaxBlock * kMaxBlock + kMaxBlock);
  Progress progress = {call, kernels,
                       std::min({share, size.rows, size.input_bytes() / call.columns.row_size()})};

  // Each staging thread takes whole chunks from start to end: waking a thread costs as much as
  // copying a megabyte, so that happens once a call.
  const size_t chunks = (call.count - 1) / progress.chunk_rows + 1;
  const size_t threads = std::min({chunks, pool_.size(), kStagingThreads});
  pool_.for_slices(threads, 1, [&](size_t /*first*/, size_t /*last*/) { work_through(progress); });
  // One thread's shortage must not hide that another lost the device.
  if (progress.failure != K1B_OK) device_.loss().throw_if_failed();
  require(progress.failure == K1B_OK, progress.failure);
  return progress.detours;
}

void Gpu::work_through(Progress& progress) noexcept {
  const bool small = progress.kernels == Kernels::kLatency;
  SlotPool& slots = small ? small_slots_ : large_slots_;
  // Chunks [collected, submitted) are in flight, in a ring.
  std::array<Flight, std::max(Layout::kSmallSlots, Layout::kLargeSlots)> ring;
  size_t submitted = 0;
  size_t collected = 0;
  const Error error = error_of([&] {
    while (progress.has_rows_left() || collected < submitted) {
      SlotPool::Lease slot;
      if (progress.has_rows_left()) {
        slot = collected == submitted ? slots.wait_for_slot() : slots.spare_slot();
      }
      if (slot) {
        const size_t first = progress.next_row.fetch_add(progress.chunk_rows);
        if (first >= progress.call.count) continue;
        Flight& chunk = ring[submitted++ % ring.size()];
        chunk = {std::move(slot), first,
                 static_cast<uint32_t>(std::min(progress.chunk_rows, progress.call.count - first))};
        submit(progress.call, progress.kernels, chunk);
      } else if (collected < submitted) {
        Flight& chunk = ring[collected++ % ring.size()];
        device_.wait(chunk.slot->queue, small ? kSmallCallSpin : std::chrono::microseconds{});
        progress.detours += collect(progress.call, chunk);
        chunk.slot.reset();
      }
    }
  });
  if (!error.failed()) return;
  progress.failure = error.status;
  // A slot goes back only once it is idle, or the device is lost.
  for (const Flight& chunk : ring) {
    if (chunk.slot) error_of([&] { device_.wait(chunk.slot->queue); });
  }
}

void Gpu::submit(const Call& call, Kernels kernels, Flight& chunk) {
  // A lost device may still be using the slot.
  device_.loss().throw_if_failed();
  const Slot& slot = *chunk.slot;
  const auto row_size = static_cast<uint32_t>(call.columns.row_size());
  const Plan plan({call.rules.check}, kernels, chunk.count,
                  call.count / device_.properties().multiprocessors);
  // Tickets are far enough apart that no chunk's steps can add up to another's.
  const Ticket ticket = next_ticket_ += Plan::kTicketSpacing;
  chunk.final_ticket = plan.final_ticket(ticket);

  stage_rows(call.columns, chunk.first, chunk.first + chunk.count, ticket, slot.pinned_rows);
  device_.call(&Device::copy, slot.queue, slot.device_rows, slot.pinned_rows,
               size_t{chunk.count} * row_size);
  enqueue(slot.queue, plan,
          {call.rules, chunk.count, row_size, plan.group(), call.outputs.format(), slot.device_rows,
           slot.device_results, slot.jobs, generator_});
  device_.call(&Device::copy, slot.queue, slot.pinned_results, slot.device_results,
               size_t{chunk.count} * call.outputs.format().size());
}

void Gpu::enqueue(Queue queue, const Plan& plan, const Chunk& chunk) {
  for (const Launch& launch : plan) device_.call(&Device::launch, queue, launch, chunk);
}

size_t Gpu::collect(const Call& call, const Flight& chunk) {
  // Copies that the writes below cannot alias.
  const Outputs outputs = call.outputs;
  const ResultFormat format = outputs.format();
  const Ticket ticket = chunk.final_ticket;
  const size_t last = chunk.first + chunk.count;

  size_t detours = 0;
  const uint8_t* result = chunk.slot->pinned_results;
  for (size_t row = chunk.first; row < last; ++row, result += format.size()) {
    const Verdict verdict = *reinterpret_cast<const Verdict*>(result);
    if (!verdict.bears(ticket)) {
      device_.lose({K1B_ERROR_STALE_OUTPUT});
      throw Error{K1B_ERROR_STALE_OUTPUT};
    }
    if (verdict.detours().redone || verdict.detours().square_root) ++detours;
    if (verdict.outcome() == Outcome::kValid) {
      outputs.accept(row, result + sizeof verdict, result + format.address_offset());
    } else if (verdict.outcome() == Outcome::kInvalid) {
      outputs.reject(row);
    } else {
      device_.lose({K1B_ERROR_DEVICE_FAULT});
      throw Error{K1B_ERROR_DEVICE_FAULT};
    }
  }
  return detours;
}

}  // namespace k1b
