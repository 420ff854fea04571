// One blocking call at a time, and other libraries on the same rows.
#include <thread>

#include "bench/timing.h"
#include "bench/workload.h"
#include "lib/base/stopwatch.h"
#include "programs/generator/oracles.h"

namespace k1b::bench {
namespace {

Timing time_call(k1b_backend backend, Check kind, Mix mix, Shape shape, size_t count) {
  Columns& columns = Columns::get(kind, mix, shape, std::max(count, kMillion));
  return median_of([&] {
    return Timing{static_cast<double>(count), columns.time_next(context_for(backend), count)};
  });
}

// Another library's verifier on all cores, from the same bytes.
Timing time_peer(decltype(vectors::ask_openssl) ask, Check kind, size_t count) {
  const Workload& workload = Workload::get(kind);
  return median_of([&] {
    std::atomic<size_t> next = 0;
    const Stopwatch stopwatch;
    on_threads(std::thread::hardware_concurrency(), [&](size_t /*thread*/) {
      for (size_t i = next++; i < count; i = next++) {
        expect(ask(kind, workload.rows[i], K1B_HIGH_S_ACCEPT) == workload.answers[i]);
      }
    });
    return Timing{static_cast<double>(count), stopwatch.seconds()};
  });
}

void add_kind(Check kind) {
  const auto name = [&](const std::string& group, size_t count) {
    return group + '/' + name_of(kind) + '/' + std::to_string(count);
  };
  const auto add_call = [&](const std::string& group, k1b_backend backend, size_t count,
                            Mix mix = Mix::kUsual, Shape shape = Shape::kColumns) {
    add(name(group, count), [=] { return time_call(backend, kind, mix, shape, count); });
  };
  for (const size_t count : std::initializer_list<size_t>{1, 4, 16, 32, 48, 64, 96, 256, 1024, 4096,
                                                          8192, 16384, 65536, 262144, kMillion}) {
    add_call("cuda", K1B_BACKEND_CUDA, count);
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
  // Each size is a tenth above the last, to show any jump.
  for (size_t count = 1024; count <= kMillion; count += count / 10) {
    add_call("sweep", K1B_BACKEND_CUDA, count);
  }
}

}  // namespace

void add_lone_calls() {
  for (const Check kind : kChecks) add_kind(kind);
}

}  // namespace k1b::bench
