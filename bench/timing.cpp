#include "bench/timing.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <future>
#include <map>

#include "lib/base/stopwatch.h"

namespace k1b::bench {
namespace {

std::atomic<bool> wrong = false;

}  // namespace

void add(const std::string& name, const std::function<Timing()>& measure) {
  const auto body = [=](benchmark::State& state) {
    try {
      const Timing timing = measure();
      while (state.KeepRunning()) state.SetIterationTime(timing.seconds);
      state.counters["per_second"] = timing.rate();
      if (timing.rival_seconds > 0)
        state.counters["times_rival"] = timing.rival_seconds / timing.seconds;
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

void expect(bool right) {
  if (right) return;
  wrong = true;
  throw std::runtime_error("wrong answer");
}

bool any_wrong() { return wrong; }

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

Timing median_of(const std::function<Timing()>& run) {
  const Timing first = run();
  std::vector<double> seconds;
  for (const Stopwatch stopwatch;
       seconds.size() < 5 || (seconds.size() < 401 && stopwatch.seconds() < 0.25);) {
    seconds.push_back(run().seconds);
  }
  return {first.operations, median(seconds)};
}

const k1batch::Context& context_for(k1b_backend backend) {
  static auto& contexts = *new std::map<k1b_backend, k1batch::Context>;  // CUDA may end first.
  return contexts.try_emplace(backend, k1batch::config_for(backend)).first->second;
}

void on_threads(size_t threads, const std::function<void(size_t)>& work) {
  std::vector<std::future<void>> started;
  while (started.size() < threads)
    started.push_back(std::async(std::launch::async, work, started.size()));
  for (std::future<void>& each : started) each.get();
}

}  // namespace k1b::bench
