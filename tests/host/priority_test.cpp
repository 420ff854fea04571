// Threads that have lost their CPU hold up no other's call.
#include <sys/resource.h>

#include <thread>

#include "tests/support/backend_test.h"
#include "tests/support/hooks.h"

namespace k1b::test {
namespace {

class Priority : public BackendTest {};
K1B_ON_EACH_BACKEND(Priority);

TEST(Passes, ACallGoesOnWhileManyOthersStandStillInTheirs) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_CPU);
  const size_t cpus = Context(config).info().threads;
  config.threads = 1;
  const Context context(config);
  const Sample sample(Check::kRecover, 9);
  std::atomic<size_t> stopped = 0;
  std::atomic<bool> released = false;
  const Strike stand_still = [&](uint8_t* /*value*/, size_t /*size*/) {
    ++stopped;
    released.wait(false);
  };
  std::vector<std::jthread> others;
  while (others.size() < 4 * cpus) {
    others.emplace_back([&] {
      hooks = {.strike_at = 0, .strike = &stand_still};
      EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
    });
  }
  for (int ms = 0; stopped < others.size() && ms < 30'000; ++ms)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(stopped, others.size());
  released = true;
  released.notify_all();
}

// The hooks count the arithmetic that a thread does itself.
TEST_P(Priority, ABackgroundThreadTakesNoWorkThatOthersShare) {
  const Sample sample = Sample(Check::kEcdsa, 3).repeated(64);
  const Batch batch(context());
  for (const Row& row : sample.rows) add_row(batch, sample.kind, row);
  const auto work_done = [&](const std::function<void()>& set_priority) {
    int64_t done = 0;
    std::jthread([&] {
      set_priority();
      for (int i = 0; i < 20 && hooks.live_values == 0; ++i) {
        batch.submit();
        batch.wait();
        if (GetParam() == K1B_BACKEND_CUDA) answers_to(context(), sample.kind, sample.rows);
      }
      done = hooks.live_values;
    }).join();
    return done;
  };
  const sched_param none = {};
  if (getpriority(PRIO_PROCESS, 0) == 19) GTEST_SKIP() << "no thread can be nicer than this one";
  EXPECT_EQ(work_done([] { setpriority(PRIO_PROCESS, 0, 19); }), 0);
  EXPECT_EQ(work_done([&] { sched_setscheduler(0, SCHED_IDLE, &none); }), 0);
}

}  // namespace
}  // namespace k1b::test
