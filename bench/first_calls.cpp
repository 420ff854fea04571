// The first one-row call of a process. Each run is in a child of its own, so these must come before
// any other benchmark makes such a call.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "bench/timing.h"
#include "bench/workload.h"

namespace k1b::bench {
namespace {

// Of so many threads that make it at once.
double slowest_first_call(Columns& columns, size_t threads) {
  std::vector<double> seconds(threads);
  std::atomic<size_t> ready = 0;
  on_threads(threads, [&](size_t thread) {
    for (++ready; ready < threads;) {
    }
    seconds[thread] = columns.time(nullptr, thread, 1);
  });
  return std::ranges::max(seconds);
}

double in_child(const std::function<double()>& measure) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("no pipe");
  double seconds = 0;
  if (fork() == 0) {
    seconds = measure();
    _exit(write(ends[1], &seconds, sizeof seconds) == sizeof seconds ? 0 : 1);
  }
  close(ends[1]);
  const bool has_answered = read(ends[0], &seconds, sizeof seconds) == sizeof seconds;
  close(ends[0]);
  wait(nullptr);
  expect(has_answered);
  return seconds;
}

}  // namespace

void add_first_calls() {
  for (const size_t threads : {size_t{1}, size_t{std::thread::hardware_concurrency()}}) {
    add("one_row/first_call/" + std::to_string(threads), [=] {
      Columns columns(Workload::get(Check::kRecover, Mix::kUsual, 1000), Shape::kColumns, threads);
      return median_of([&] {
        return Timing{1, in_child([&] { return slowest_first_call(columns, threads); })};
      });
    });
  }
}

}  // namespace k1b::bench
