// Each of the CPU's engines, and the one-row calls, beside libsecp256k1. They take turns on the
// same rows, because a shared CPU's speed drifts by a fifth within a second.
#include <optional>

#include "bench/rival.h"
#include "bench/senders.h"
#include "bench/timing.h"
#include "lib/base/stopwatch.h"

namespace k1b::bench {
namespace {

constexpr size_t kRows = 16'000;
constexpr uint32_t kAllThreads = 0;

// The seconds for the rows from `first` on.
using Turn = std::function<double(size_t first)>;

// A rival that shares the table for G gets other rows, or it would find their entries in the cache.
Timing take_turns(size_t count, const Turn& ours, const Turn& theirs, size_t rival_lead = 0) {
  std::vector<double> seconds;
  std::vector<double> ratios;
  for (const Stopwatch stopwatch; seconds.size() < 15 || stopwatch.seconds() < 0.5;) {
    const size_t first = seconds.size() % (kRows / count) * count;
    seconds.push_back(ours(first));
    ratios.push_back(theirs((first + rival_lead) % (kRows / count * count)) / seconds.back());
  }
  return {static_cast<double>(count), median(seconds), median(seconds) * median(ratios)};
}

k1b_config config_with(k1b_backend backend, k1b_engine engine, uint32_t threads) {
  k1b_config config = k1batch::config_for(backend);
  config.max_cpu_engine = engine;
  config.threads = threads;
  return config;
}

// A context with one engine, or with none the one-row calls.
class Subject {
 public:
  explicit Subject(std::optional<k1b_engine> engine, uint32_t threads = 1) {
    if (!engine) return;
    context_.emplace(config_with(K1B_BACKEND_CPU, *engine, threads));
    if (context_->info().cpu_engine != *engine)
      throw std::runtime_error("this CPU lacks the engine");
  }

  k1b_context* get() const { return context_ ? context_->get() : nullptr; }

 private:
  std::optional<k1batch::Context> context_;
};

struct Rows {
  explicit Rows(Check kind, Mix mix = Mix::kUsual)
      : workload(Workload::get(kind, mix, kRows)), columns(workload, Shape::kColumns, kRows) {}

  // In calls of `each` rows.
  Turn on(const Subject& subject, size_t count, size_t each) {
    return [&, count, each](size_t first) {
      const Stopwatch stopwatch;
      for (size_t i = 0; i < count; i += each) columns.call(subject.get(), first + i, each);
      const double seconds = stopwatch.seconds();
      expect(columns.check_and_spoil(first, count));
      return seconds;
    };
  }
  Turn on_libsecp256k1(size_t count) const {
    return [&, count](size_t first) { return time_libsecp256k1(workload, first, count); };
  }

  const Workload& workload;
  Columns columns;
};

// A turn of lone rows has several, so that each side has the caches to itself.
Timing time_calls(const Subject& subject, Check kind, Mix mix, size_t each) {
  Rows rows(kind, mix);
  const size_t count = each == 1 ? 16 : each;
  const Timing turn = take_turns(count, rows.on(subject, count, each), rows.on_libsecp256k1(count));
  const double calls = static_cast<double>(count) / static_cast<double>(each);
  return {turn.operations / calls, turn.seconds / calls, turn.rival_seconds / calls};
}

// A node does much else between two signatures.
Timing time_cold_recovery(const Subject& subject) {
  std::vector<uint64_t> traffic((32 << 20) / sizeof(uint64_t));
  const auto cold = [&](Turn turn) {
    return [&traffic, turn = std::move(turn)](size_t first) {
      for (uint64_t& word : traffic) ++word;
      return turn(first);
    };
  };
  Rows rows(Check::kRecover);
  return take_turns(1, cold(rows.on(subject, 1, 1)), cold(rows.on_libsecp256k1(1)));
}

// Here the rival is the same context with the same rows, one to a call.
Timing time_against_lone_rows(const Subject& subject, Check kind, size_t count) {
  Rows rows(kind);
  return take_turns(count, rows.on(subject, count, count), rows.on(subject, count, 1),
                    kRows / count / 2 * count);
}

// And here it is the one-row calls.
Timing time_against_no_context(const Subject& subject, Check kind) {
  Rows rows(kind);
  const Subject alone(std::nullopt);
  return take_turns(16, rows.on(subject, 16, 1), rows.on(alone, 16, 1));
}

Timing time_all_threads(k1b_engine engine, size_t count) {
  Rows rows(Check::kEcdsa);
  const Subject subject(engine, kAllThreads);
  const Subject rival(K1B_ENGINE_LIBSECP256K1, kAllThreads);
  return take_turns(count, rows.on(subject, count, count), rows.on(rival, count, count));
}

Timing time_transactions(k1b_engine engine, size_t count) {
  const k1batch::Context context(config_with(K1B_BACKEND_CPU, engine, 1));
  const k1batch::Context reference(config_with(K1B_BACKEND_REFERENCE, engine, 1));
  if (context.info().cpu_engine != engine) throw std::runtime_error("this CPU lacks the engine");
  return take_turns(
      count, [&](size_t first) { return time_senders(context, first, count); },
      [&](size_t first) { return time_senders(reference, first, count); });
}

Timing time_opening(k1b_engine engine) {
  return median_of([&] {
    const Stopwatch stopwatch;
    const Subject subject(engine, kAllThreads);
    return Timing{1, stopwatch.seconds()};
  });
}

void add_lone_rows(const std::string& group, std::optional<k1b_engine> engine) {
  for (const Check kind : kChecks)
    add(group + name_of(kind) + "/1",
        [=] { return time_calls(Subject(engine), kind, Mix::kUsual, 1); });
  add(group + "cold/1", [=] { return time_cold_recovery(Subject(engine)); });
}

void add_engine(k1b_engine engine) {
  const std::string group = std::string("engine/") + k1b_engine_name(engine) + '/';
  add_lone_rows(group, engine);
  for (const Check kind : kChecks) {
    add(group + name_of(kind) + "/1024",
        [=] { return time_calls(Subject(engine), kind, Mix::kUsual, 1024); });
    add(group + "against_no_context/" + name_of(kind),
        [=] { return time_against_no_context(Subject(engine), kind); });
    for (const size_t count : std::initializer_list<size_t>{2, 3, 4, 5, 9, 12, 64}) {
      add(group + "against_lone_rows/" + name_of(kind) + '/' + std::to_string(count),
          [=] { return time_against_lone_rows(Subject(engine), kind, count); });
    }
  }
  for (const size_t count : std::initializer_list<size_t>{2, 5, 16, 100}) {
    add(group + "ecdsa/" + std::to_string(count),
        [=] { return time_calls(Subject(engine), Check::kEcdsa, Mix::kUsual, count); });
  }
  for (const size_t count : std::initializer_list<size_t>{200, 8192})
    add(group + "all_threads/" + std::to_string(count),
        [=] { return time_all_threads(engine, count); });
  add(group + "rare/1024",
      [=] { return time_calls(Subject(engine), Check::kEcdsa, Mix::kSlowest, 1024); });
  add(group + "rarest/1024",
      [=] { return time_calls(Subject(engine), Check::kEcdsa, Mix::kSlowestOnCpu, 1024); });
  add(group + "senders/1024", [=] { return time_transactions(engine, 1024); });
  add(group + "open", [=] { return time_opening(engine); });
}

}  // namespace

void add_engines() {
  add_lone_rows("one_row/", std::nullopt);
  for (const k1b_engine engine : {K1B_ENGINE_IFMA, K1B_ENGINE_AVX2, K1B_ENGINE_SCALAR})
    add_engine(engine);
}

}  // namespace k1b::bench
