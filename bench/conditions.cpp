// Calls on a machine that is not at its best: busy, short of GPU memory, or just after a load. And
// how near AUTO comes to the better backend.
#include <sched.h>

#include <algorithm>
#include <thread>

#include "bench/timing.h"
#include "bench/workload.h"
#include "lib/base/stopwatch.h"

namespace k1b::bench {
namespace {

// Threads that keep a backend's hardware busy for as long as they last.
using Load = std::vector<std::jthread>;

// One spins on each CPU.
Load load_cpus(bool pinned) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  Load load;
  for (size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    load.emplace_back([=](const std::stop_token& stop) {
      cpu_set_t own = {};
      CPU_SET(cpu, &own);
      if (pinned) sched_setaffinity(0, sizeof own, &own);
      while (!stop.stop_requested()) {
      }
    });
  }
  return load;
}

Load load_gpu() {
  static Columns columns(Workload::get(Check::kEcdsa), Shape::kColumns, kMillion);
  Load load;
  load.emplace_back([&context = context_for(K1B_BACKEND_CUDA)](const std::stop_token& stop) {
    while (!stop.stop_requested()) columns.call(context.get(), 0, kMillion);
  });
  return load;
}

// The time that this share of the calls keep to, over so many seconds.
double percentile(const k1batch::Context& context, size_t count, double share, double duration) {
  Columns& columns = Columns::get(Check::kRecover);
  std::vector<double> seconds;
  for (const Stopwatch stopwatch; stopwatch.seconds() < duration;)
    seconds.push_back(columns.time_next(context, count));
  std::ranges::sort(seconds);
  return seconds[static_cast<size_t>(share * static_cast<double>(seconds.size()))];
}

// In these two the rival is the median under the default config, on a quiet machine.
Timing time_busy(k1b_backend backend, size_t count, double share, bool pinned) {
  const k1batch::Context& context = context_for(backend);
  const double quiet = percentile(context, count, 0.5, 0.2);
  const Load load = load_cpus(pinned);
  return {static_cast<double>(count), percentile(context, count, share, 0.8), quiet};
}

Timing time_capped(size_t mebibytes, size_t count) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_CUDA);
  config.max_device_memory = mebibytes << 20;
  return {static_cast<double>(count), percentile(k1batch::Context(config), count, 0.5, 0.3),
          percentile(context_for(K1B_BACKEND_CUDA), count, 0.5, 0.3)};
}

// AUTO beside the better of the other two. They take turns, because a shared CPU's speed drifts by
// a fifth within a second. Whichever follows the GPU finds the cores asleep, so the order
// alternates and each turn starts with a warm-up.
Timing time_auto(const k1batch::Context& automatic, Check kind, size_t count) {
  Columns& columns = Columns::get(kind);
  const std::array contexts = {&context_for(K1B_BACKEND_CUDA), &automatic,
                               &context_for(K1B_BACKEND_CPU)};
  std::array<std::vector<double>, 3> seconds;
  std::array<size_t, 3> order = {0, 1, 2};
  for (int round = 0; round < 16; ++round) {
    for (const size_t each : order) {
      for (int i = 0; i < 19; ++i) {
        const double time = columns.time_next(*contexts.at(each), count);
        if (i >= 8) seconds.at(each).push_back(time);
      }
    }
    std::swap(order[1], order[2]);
  }
  return {static_cast<double>(count), median(seconds[1]),
          std::min(median(seconds[0]), median(seconds[2]))};
}

// The same for a context that opens and works under a load, 2,000 calls after that has passed.
Timing time_after_load(bool on_gpu, Check kind, size_t count) {
  Columns& columns = Columns::get(kind);
  Load load = on_gpu ? load_gpu() : load_cpus(false);
  const k1batch::Context context(k1batch::config_for(K1B_BACKEND_AUTO));
  for (int i = 0; i < 200; ++i) columns.time_next(context, count);
  load.clear();
  for (int i = 0; i < 2000; ++i) columns.time_next(context, count);
  return time_auto(context, kind, count);
}

void add_auto(Check kind) {
  const std::string suffix = std::string("/") + name_of(kind) + '/';
  for (size_t count = 1; count <= 4096; count *= count < 64 ? 4 : 2) {
    add("auto" + suffix + std::to_string(count),
        [=] { return time_auto(context_for(K1B_BACKEND_AUTO), kind, count); });
  }
  for (const size_t count : {size_t{16}, size_t{128}}) {
    add("after_cpu_load" + suffix + std::to_string(count),
        [=] { return time_after_load(false, kind, count); });
  }
  for (const size_t count : {size_t{512}, size_t{2048}}) {
    add("after_gpu_load" + suffix + std::to_string(count),
        [=] { return time_after_load(true, kind, count); });
  }
}

}  // namespace

void add_conditions() {
  for (const k1b_backend backend : {K1B_BACKEND_AUTO, K1B_BACKEND_CPU}) {
    for (const bool pinned : {true, false}) {
      const std::string group = std::string("busy/") + client::name_of_backend(backend) +
                                (pinned ? "/pinned/" : "/free/");
      const auto add_busy = [&](const char* name, double share, size_t count) {
        add(group + name + std::to_string(count),
            [=] { return time_busy(backend, count, share, pinned); });
      };
      for (const size_t count : {size_t{1024}, size_t{8192}}) {
        add_busy("median/", 0.5, count);
        add_busy("p90/", 0.9, count);
      }
      if (backend == K1B_BACKEND_AUTO) add_busy("median/", 0.5, 65536);
    }
  }
  for (const size_t count : {size_t{65536}, kMillion}) {
    for (const size_t mebibytes : {size_t{64}, size_t{256}}) {
      add("capped/" + std::to_string(mebibytes) + '/' + std::to_string(count),
          [=] { return time_capped(mebibytes, count); });
    }
  }
  for (const Check kind : kChecks) add_auto(kind);
}

}  // namespace k1b::bench
