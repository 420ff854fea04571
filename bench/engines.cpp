// Each vector engine beside libsecp256k1 alone. They take turns on the same rows, because a shared
// CPU's speed drifts by a fifth within a second.
#include "bench/senders.h"
#include "bench/timing.h"
#include "bench/workload.h"
#include "lib/base/stopwatch.h"
#include "programs/generator/oracles.h"

namespace k1b::bench {
namespace {

constexpr size_t kRows = 32'000;
constexpr uint32_t kAllThreads = 0;

// The seconds that a context takes for the rows from `first` on.
using Turn = std::function<double(const k1batch::Context&, size_t first)>;

k1b_config config_with(k1b_backend backend, k1b_engine engine, uint32_t threads) {
  k1b_config config = k1batch::config_for(backend);
  config.max_cpu_engine = engine;
  config.threads = threads;
  return config;
}

Timing take_turns(k1b_engine engine, uint32_t threads, size_t count, const Turn& ours,
                  const Turn& theirs) {
  const k1batch::Context context(config_with(K1B_BACKEND_CPU, engine, threads));
  const k1batch::Context reference(config_with(K1B_BACKEND_REFERENCE, engine, threads));
  if (context.info().cpu_engine != engine) throw std::runtime_error("this CPU lacks the engine");
  std::vector<double> seconds;
  std::vector<double> ratios;
  for (const Stopwatch stopwatch; seconds.size() < 15 || stopwatch.seconds() < 0.5;) {
    const size_t first = seconds.size() % (kRows / count) * count;
    seconds.push_back(ours(context, first));
    ratios.push_back(theirs(reference, first) / seconds.back());
  }
  return {static_cast<double>(count), median(seconds), median(seconds) * median(ratios)};
}

Timing time_calls(k1b_engine engine, uint32_t threads, Check kind, Mix mix, size_t count) {
  const Workload& workload = Workload::get(kind, mix, kRows);
  Columns columns(workload, Shape::kColumns, kRows);
  const Turn call = [&](const k1batch::Context& context, size_t first) {
    return columns.time(context, first, count);
  };
  // For a lone row the cost of the C API counts, so its rival goes without.
  const Turn direct = [&](const k1batch::Context& /*reference*/, size_t row) {
    const Stopwatch stopwatch;
    expect(vectors::ask_libsecp256k1(kind, workload.rows[row], K1B_HIGH_S_ACCEPT) ==
           workload.answers[row]);
    return stopwatch.seconds();
  };
  return take_turns(engine, threads, count, call, count == 1 ? direct : call);
}

Timing time_transactions(k1b_engine engine, size_t count) {
  const Turn call = [&](const k1batch::Context& context, size_t first) {
    return time_senders(context, first, count);
  };
  return take_turns(engine, 1, count, call, call);
}

Timing time_opening(k1b_engine engine) {
  return median_of([&] {
    const Stopwatch stopwatch;
    const k1batch::Context context(config_with(K1B_BACKEND_CPU, engine, kAllThreads));
    return Timing{1, stopwatch.seconds()};
  });
}

}  // namespace

void add_engines() {
  for (const k1b_engine engine : {K1B_ENGINE_IFMA, K1B_ENGINE_AVX2}) {
    const std::string group = std::string("engine/") + k1b_engine_name(engine) + '/';
    const auto add_calls = [&](const std::string& name, uint32_t threads, Check kind, Mix mix,
                               size_t count) {
      add(group + name + '/' + std::to_string(count),
          [=] { return time_calls(engine, threads, kind, mix, count); });
    };
    for (const Check kind : kChecks) add_calls(name_of(kind), 1, kind, Mix::kUsual, 1024);
    for (const size_t count : std::initializer_list<size_t>{1, 2, 5, 16, 100}) {
      add_calls("ecdsa", 1, Check::kEcdsa, Mix::kUsual, count);
    }
    for (const size_t count : std::initializer_list<size_t>{200, 8192}) {
      add_calls("all_threads", kAllThreads, Check::kEcdsa, Mix::kUsual, count);
    }
    add_calls("rare", 1, Check::kEcdsa, Mix::kSlowest, 1024);
    add(group + "senders/1024", [=] { return time_transactions(engine, 1024); });
    add(group + "open", [=] { return time_opening(engine); });
  }
}

}  // namespace k1b::bench
