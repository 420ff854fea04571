// The benchmarks. Each reports the median of its runs, and checks every answer of every run.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>

#include "bench/arithmetic.h"
#include "bench/workload.h"
#include "lib/base/error.h"
#include "lib/base/stopwatch.h"
#include "lib/base/thread_pool.h"
#include "programs/generator/oracles.h"

namespace k1b::bench {
namespace {

using Run = std::function<Timing()>;

bool any_wrong = false;

void expect(bool right) {
  any_wrong |= !right;
  if (!right) throw std::runtime_error("wrong answer");
}

double median(std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  return seconds.at(seconds.size() / 2);
}

// After one run to warm up, takes from 3 to 201 runs: as many as fit in a quarter of a second.
Timing median_of(const Run& run) {
  const Timing first = run();
  std::vector<double> seconds;
  for (const Stopwatch stopwatch;
       seconds.size() < 3 || (seconds.size() < 201 && stopwatch.seconds() < 0.25);) {
    seconds.push_back(run().seconds);
  }
  return {first.operations, median(seconds)};
}

void add(const std::string& name, const std::function<Timing()>& measure) {
  const auto body = [=](benchmark::State& state) {
    try {
      const Timing timing = measure();
      while (state.KeepRunning()) state.SetIterationTime(timing.seconds);
      state.counters["per_second"] = timing.operations / timing.seconds;
      if (timing.rival_seconds > 0)
        state.counters["over_best"] = timing.seconds / timing.rival_seconds;
    } catch (const Error& error) {
      state.SkipWithError(k1b_status_string(error.status));
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };

  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

double time_once(k1b_backend backend, Check kind, size_t count, HostBatch& batch) {
  static std::map<k1b_backend, client::Context> contexts;
  k1b_context* context =
      contexts.try_emplace(backend, client::config_for(backend)).first->second.get();
  const Stopwatch stopwatch;
  const k1b_status status =
      client::call(context, kind, count, batch.rows(), K1B_HIGH_S_ACCEPT, batch.answers());
  const double seconds = stopwatch.seconds();
  client::throw_on_error(status);
  expect(batch.check_and_spoil());
  return seconds;
}

Timing time_call(k1b_backend backend, Check kind, Mix mix, Shape shape, size_t count) {
  HostBatch batch(Workload::get(kind, mix), count, shape);
  return median_of([&] {
    return Timing{static_cast<double>(count), time_once(backend, kind, count, batch)};
  });
}

// AUTO beside the better of the other two. They take turns, because a shared CPU's speed drifts by
// a fifth within a second. Whichever follows the GPU finds the cores asleep, so the order
// alternates and each turn starts with a warm-up. Above 256 rows the CPU is far behind, and is left
// out.
Timing time_auto(Check kind, size_t count) {
  HostBatch batch(Workload::get(kind), count);
  const bool small = count <= 256;
  std::array<k1b_backend, 3> order = {K1B_BACKEND_CUDA, K1B_BACKEND_AUTO, K1B_BACKEND_CPU};
  std::map<k1b_backend, std::vector<double>> seconds;
  for (int round = 0; round < (small ? 24 : 2); ++round) {
    for (const k1b_backend backend : order) {
      for (int i = 0; i < 19 && (small || backend != K1B_BACKEND_CPU); ++i) {
        const double time = time_once(backend, kind, count, batch);
        if (i >= 8) seconds[backend].push_back(time);
      }
    }
    std::swap(order[1], order[2]);
  }
  return {static_cast<double>(count), median(seconds[K1B_BACKEND_AUTO]),
          std::min(median(seconds[K1B_BACKEND_CUDA]),
                   median(seconds[small ? K1B_BACKEND_CPU : K1B_BACKEND_CUDA]))};
}

// Another library's verifier on all cores, from the same bytes.
Timing time_peer(decltype(vectors::ask_openssl) ask, Check kind, size_t count) {
  const Workload& workload = Workload::get(kind);
  ThreadPool pool;
  pool.start(0);
  return median_of([&] {
    std::atomic<bool> right = true;
    const Stopwatch stopwatch;
    pool.for_slices(count, 8, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        if (ask(kind, workload.rows[i], K1B_HIGH_S_ACCEPT) != workload.answers[i]) right = false;
      }
    });
    const double seconds = stopwatch.seconds();
    expect(right);
    return Timing{static_cast<double>(count), seconds};
  });
}

void add_arithmetic() {
  using enum Operation;
  for (const auto& entry : std::map<Operation, std::string>{{kImadWide, "imad_wide"},
                                                            {kMultiply, "multiply"},
                                                            {kSquare, "square"},
                                                            {kInverse, "inverse"},
                                                            {kDoubling, "doubling"},
                                                            {kAddition, "addition"}}) {
    add("arithmetic/" + entry.second,
        [=] { return median_of([&] { return time_operation(entry.first); }); });
  }
}

void add_kind(Check kind) {
  const auto name = [&](const std::string& group, size_t count) {
    return group + '/' + name_of(kind) + '/' + std::to_string(count);
  };
  const auto add_call = [&](const std::string& group, k1b_backend backend, size_t count,
                            Mix mix = Mix::kUsual, Shape shape = Shape::kColumns) {
    add(name(group, count), [=] { return time_call(backend, kind, mix, shape, count); });
  };
  for (const size_t count : std::initializer_list<size_t>{
           1,  4,   8,   16,   32,   40,   48,    56,    64,     80,
           96, 128, 256, 1024, 4096, 8192, 16384, 65536, 262144, kMillion}) {
    add_call("cuda", K1B_BACKEND_CUDA, count);
    add(name("auto", count), [=] { return time_auto(kind, count); });
    if (count <= 8192) add_call("cpu", K1B_BACKEND_CPU, count);
  }
  add_call("packed", K1B_BACKEND_CUDA, kMillion, Mix::kUsual, Shape::kPackedRows);
  add(name("libsecp256k1", 16384),
      [=] { return time_peer(vectors::ask_libsecp256k1, kind, 16384); });
  if (kind != Check::kEcdsa) return;
  add(name("openssl", 2048), [=] { return time_peer(vectors::ask_openssl, kind, 2048); });
  add_call("cuda", K1B_BACKEND_CUDA, 10 * kMillion);
  add_call("uncompressed", K1B_BACKEND_CUDA, kMillion, Mix::kUncompressed);
  add_call("corrupted", K1B_BACKEND_CUDA, kMillion, Mix::kCorrupted);
  add_call("slowest", K1B_BACKEND_CUDA, kMillion, Mix::kSlowest);
}

}  // namespace
}  // namespace k1b::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  k1b::bench::add_arithmetic();
  for (const k1b::Check kind : k1b::kChecks) k1b::bench::add_kind(kind);
  benchmark::RunSpecifiedBenchmarks();
  return k1b::bench::any_wrong ? 1 : 0;
}
