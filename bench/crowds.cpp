// The ways that nodes call: many threads, a block's batch, and thousands of callbacks.
#include <algorithm>
#include <barrier>
#include <deque>
#include <future>
#include <random>
#include <thread>

#include "bench/timing.h"
#include "bench/workload.h"
#include "lib/base/stopwatch.h"

namespace k1b::bench {
namespace {

using namespace std::chrono_literals;

// The median of three stretches of a count that is growing, after one to settle.
Timing steady_rate(const std::function<size_t()>& count) {
  std::vector<double> rates;
  std::this_thread::sleep_for(50ms);
  while (rates.size() < 3) {
    const size_t before = count();
    const Stopwatch stopwatch;
    std::this_thread::sleep_for(80ms);
    rates.push_back(static_cast<double>(count() - before) / stopwatch.seconds());
  }
  return {median(rates), 1};
}

struct alignas(64) Counter {
  std::atomic<size_t> rows = 0;
};

template <class Counters>
size_t total_rows(const Counters& counters) {
  size_t total = 0;
  for (const auto& each : counters) total += each.rows;
  return total;
}

// Of one large call on the CPU backend.
double bulk_rate(Check kind) {
  constexpr size_t kBulkRows = 16384;
  Columns& columns = Columns::get(kind);
  return median_of([&] {
           return Timing{kBulkRows, columns.time_next(context_for(K1B_BACKEND_CPU), kBulkRows)};
         })
      .rate();
}

// Each thread goes round its own part of the million rows. The rival is the bulk rate.
Timing time_callers(k1b_backend backend, size_t threads, size_t count) {
  static const double on_cpu = bulk_rate(Check::kRecover);
  Columns& columns = Columns::get(Check::kRecover);
  const k1batch::Context& context = context_for(backend);
  std::vector<Counter> counters(threads);
  std::atomic<bool> stop = false;
  std::barrier start(static_cast<ptrdiff_t>(threads + 1));
  auto callers = std::async(std::launch::async, on_threads, threads, [&](size_t thread) {
    const size_t calls_in_part = kMillion / threads / count;
    start.arrive_and_wait();
    for (size_t call = 0; !stop; ++call) {
      const size_t first = (thread * calls_in_part + call % calls_in_part) * count;
      columns.call(context.get(), first, count);
      expect(columns.check_and_spoil(first, count));
      counters[thread].rows += count;
    }
  });
  start.arrive_and_wait();
  Timing timing = steady_rate([&] { return total_rows(counters); });
  stop = true;
  callers.get();
  timing.rival_seconds = timing.operations / on_cpu;
  return timing;
}

// Sixteen threads add fresh rows in the mix of block 866342. The time is from submit to the end of
// wait.
Timing time_block() {
  constexpr size_t kThreads = 16;
  struct Planned {
    const Workload* workload;
    size_t index;
    size_t row = 0;
  };
  std::vector<Planned> plan;
  for (const auto& [kind, count] :
       {std::pair{Check::kEcdsa, 5701U}, {Check::kSchnorr, 2375U}, {Check::kTweak, 150U}}) {
    for (size_t i = 0; i < count; ++i) plan.push_back({&Workload::get(kind), i});
  }
  std::shuffle(plan.begin(), plan.end(), std::mt19937(1));  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const k1batch::Batch batch(context_for(K1B_BACKEND_AUTO));
  return median_of([&] {
    batch.clear();
    on_threads(kThreads, [&](size_t thread) {
      for (size_t i = thread * plan.size() / kThreads; i < (thread + 1) * plan.size() / kThreads;
           ++i) {
        Planned& each = plan[i];
        each.index = (each.index + plan.size()) % kMillion;
        each.row = client::add_row(batch, each.workload->kind, each.workload->rows[each.index]);
      }
    });
    const Stopwatch stopwatch;
    batch.submit();
    batch.wait();
    const double seconds = stopwatch.seconds();
    for (const Planned& each : plan)
      expect(client::answer_of(batch, each.row) == each.workload->answers[each.index]);
    return Timing{static_cast<double>(plan.size()), seconds};
  });
}

// A batch of one Schnorr row, which its callback checks, refills and submits again.
struct Relay {
  Relay(k1b_backend backend, const std::atomic<bool>& its_stop, size_t first, size_t its_step)
      : stop(its_stop), batch(context_for(backend)), index(first), step(its_step) {}

  const Workload& workload = Workload::get(Check::kSchnorr);
  const std::atomic<bool>& stop;
  k1batch::Batch batch;
  size_t index;
  size_t step;
  std::atomic<size_t> rows = 0;
  bool right = true;

  void send() {
    index = (index + step) % kMillion;
    right &= k1b_batch_clear(batch.get()) == K1B_OK &&
             client::add(batch.get(), workload.kind, workload.rows[index], 0, nullptr) == K1B_OK;
    if (k1b_batch_submit(batch.get(), done, this) != K1B_OK) right = false;
  }

  static void done(void* user, k1b_status /*status*/) {
    Relay& relay = *static_cast<Relay*>(user);
    uint8_t valid = 2;
    k1b_batch_result(relay.batch.get(), 0, &valid, nullptr, nullptr);
    relay.right &= valid == relay.workload.answers[relay.index].valid;
    ++relay.rows;
    if (!relay.stop) relay.send();
  }
};

// The rival is the bulk rate.
Timing time_callbacks(k1b_backend backend, size_t batches) {
  std::atomic<bool> stop = false;
  std::deque<Relay> relays;
  while (relays.size() < batches) relays.emplace_back(backend, stop, relays.size(), batches);
  for (Relay& relay : relays) relay.send();
  Timing timing = steady_rate([&] { return total_rows(relays); });
  stop = true;
  for (const Relay& relay : relays) k1b_batch_wait(relay.batch.get());
  for (const Relay& relay : relays) expect(relay.right);
  timing.rival_seconds = timing.operations / bulk_rate(Check::kSchnorr);
  return timing;
}

}  // namespace

void add_crowds() {
  for (const size_t threads : {16U, 32U, 64U, 128U, 256U}) {
    for (const size_t count : {1U, 2U, 4U, 8U, 16U, 64U, 256U}) {
      add("callers/" + std::to_string(threads) + '/' + std::to_string(count),
          [=] { return time_callers(K1B_BACKEND_AUTO, threads, count); });
    }
    add("cpu_callers/" + std::to_string(threads) + "/1",
        [=] { return time_callers(K1B_BACKEND_CPU, threads, 1); });
  }
  add("batch/block/8226", time_block);
  add("callbacks/schnorr/4096", [] { return time_callbacks(K1B_BACKEND_AUTO, 4096); });
  add("cpu_callbacks/schnorr/4096", [] { return time_callbacks(K1B_BACKEND_CPU, 4096); });
}

}  // namespace k1b::bench
