#include "tests/support/stand_in.h"

#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "lib/base/error.h"
#include "lib/base/fork.h"
#include "lib/device/device.h"
#include "tests/support/host_memory.h"
#include "tests/support/twin.h"

namespace k1b {
namespace {

using test::Fault;
using test::stand_in;

void run_kernel(Launch launch, const Chunk& chunk) {
  if (stand_in().before_launch) stand_in().before_launch(launch, chunk);
  // The real steps build each size of table once. The tests open hundreds of contexts.
  if (launch.step == Step::kFillOtherEntries && chunk.generator.at(0, 1).x == generator().x) {
    static std::mutex mutex;
    static std::map<uint32_t, std::vector<Affine<U256>>> tables;
    const std::lock_guard lock(mutex);
    const GeneratorTable& table = chunk.generator;
    std::vector<Affine<U256>>& built = tables[table.bits];
    if (built.empty()) {
      test::run_on_host(launch, chunk);
      built.assign(table.entries, table.entries + table.size());
    }
    std::copy(built.begin(), built.end(), table.entries);
    return;
  }
  test::run_on_host(launch, chunk);
  if (stand_in().after_launch) stand_in().after_launch(launch, chunk);
}

struct Hardware {
  struct alignas(256) Page {
    uint8_t bytes[256];
  };
  using Work = std::vector<std::function<void()>>;

  std::list<std::vector<Page>> memory;
  std::list<Work> queues;
  int64_t bytes = 0;

  Hardware() = default;
  Hardware(const Hardware&) = delete;
  Hardware& operator=(const Hardware&) = delete;
  ~Hardware() { stand_in().live_bytes -= bytes; }
};

std::list<std::unique_ptr<Hardware>>& abandoned() {
  static std::list<std::unique_ptr<Hardware>> list;
  return list;
}

class StandInDevice final : public Device {
 public:
  StandInDevice() = default;
  StandInDevice(const StandInDevice&) = delete;
  StandInDevice& operator=(const StandInDevice&) = delete;

  ~StandInDevice() override {
    if (!hardware_) return;
    for (const Hardware::Work& work : hardware_->queues) K1B_BOUND(work.empty());
  }

  const Properties& properties() const override { return properties_; }

  uint8_t* allocate(Memory /*kind*/, size_t size) override {
    count_call();
    auto& pages = hardware_->memory.emplace_back((size + 255) / 256);
    std::memset(pages.data(), stand_in().fresh_memory, size);
    ++stand_in().allocations;
    stand_in().live_bytes += static_cast<int64_t>(size);
    hardware_->bytes += static_cast<int64_t>(size);
    return pages.front().bytes;
  }

  Queue create_queue(bool /*urgent*/) override {
    count_call();
    return &hardware_->queues.emplace_back();
  }

  void copy(Queue queue, void* destination, const void* source, size_t size) override {
    const test::UncountedAllocations uncounted;
    enqueue(queue, [=] { std::memcpy(destination, source, size); });
  }

  void launch(Queue queue, const Launch& launch, const Chunk& chunk) override {
    const test::UncountedAllocations uncounted;
    K1B_BOUND(launch.threads > 0 && launch.block <= kMaxBlock);
    enqueue(queue, [=] { run_kernel(launch, chunk); });
  }

  // Work is done only when it is asked after, and even then the first answer is no.
  bool is_idle(Queue queue) override {
    const test::UncountedAllocations uncounted;
    ++stand_in().polls;
    Hardware::Work& work = *static_cast<Hardware::Work*>(queue);
    if (work.empty()) count_call();
    if (stand_in().hung) {
      const std::lock_guard lock(mutex_);
      held_.insert(queue);
      stand_in().held_queues = held_.size();
      return false;
    }
    if (work.empty()) return true;
    for (const auto& each : std::exchange(work, {})) each();
    return false;
  }

  void abandon() noexcept override {
    const test::UncountedAllocations uncounted;
    abandoned().push_back(std::move(hardware_));
  }

 private:
  // Returns whether the call's work is to be done.
  static bool count_call(bool is_work = false) {
    test::StandIn& state = stand_in();
    const bool due =
        (state.calls++ >= state.fail_at && (is_work || state.fault != Fault::kDropWork)) ||
        (is_work && state.work_calls++ >= state.fail_work_at);
    if (!due || state.failed.exchange(true)) return true;
    if (state.fault == Fault::kError) throw Error{K1B_ERROR_DEVICE_FAULT, test::kStickyCudaError};
    require(state.fault != Fault::kOutOfMemory, K1B_ERROR_DEVICE_MEMORY);
    if (state.fault == Fault::kHang) state.hung = true;
    return state.fault != Fault::kDropWork;
  }

  static void enqueue(Queue queue, std::function<void()> item) {
    if (!count_call(true)) return;
    Hardware::Work& work = *static_cast<Hardware::Work*>(queue);
    work.push_back(std::move(item));
  }

  // So small that a few hundred rows make several chunks.
  Properties properties_ = {"stand-in", 1, 12 << 20};
  std::mutex mutex_;
  std::set<Queue> held_;
  std::unique_ptr<Hardware> hardware_ = std::make_unique<Hardware>();
};

std::optional<test::StandIn> state(std::in_place);

}  // namespace

test::StandIn& test::stand_in() { return *state; }

void test::reset_stand_in() {
  for (const std::unique_ptr<Hardware>& hardware : std::exchange(abandoned(), {})) {
    for (const Hardware::Work& work : hardware->queues) {
      for (const auto& each : work) each();
    }
  }
  state.emplace();
}

std::string device_name(int number) {
  claim_cuda();
  require(stand_in().open_status == K1B_OK, stand_in().open_status);
  require(number == 0, K1B_ERROR_NO_DEVICE);
  return "stand-in";
}

std::unique_ptr<Device> open_device(int number) {
  device_name(number);
  return std::make_unique<StandInDevice>();
}

}  // namespace k1b
