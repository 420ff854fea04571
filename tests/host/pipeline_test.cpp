// Memory budgets, and AUTO's choice.
#include <thread>

#include "cuda/kernels/plan.h"
#include "lib/context/break_even.h"
#include "lib/gpu/layout.h"
#include "tests/support/backend_test.h"
#include "tests/support/stand_in.h"

#ifdef K1B_HAS_CUDA
#include "lib/device/cuda_status.h"
#endif

namespace k1b::test {
namespace {

using namespace std::chrono_literals;

TEST(Layout, KeepsToEveryBudgetOnEveryCard) {
  for (const uint32_t multiprocessors : {1U, 14U, 40U, 132U, 170U, 1000U}) {
    for (size_t budget = K1B_MIN_DEVICE_MEMORY; budget <= size_t{4} << 30; budget += budget / 7) {
      const Layout layout(budget, multiprocessors);
      ASSERT_LE(layout.device_bytes(), budget);
      ASSERT_LE(layout.pinned_bytes(), budget / 4);
      ASSERT_GE(layout.small.rows, 32U);
      ASSERT_GE(layout.table_bits, GeneratorTable::kMinBits);
    }
  }
  const Layout h100(client::config_for(K1B_BACKEND_CUDA).max_device_memory, 132);
  EXPECT_LE(h100.device_bytes(), size_t{1} << 30);
  EXPECT_GE(h100.small.rows, 8192U);  // A whole block is one small batch.
}

// The other steps of a large request pass this one in the GPU's queue.
TEST(Plans, ThroughputKernelsHaveOneLongStep) {
  for (const Check check : kChecks) {
    const Plan plan({check}, Kernels::kThroughput, 1000, 1000);
    EXPECT_EQ(std::ranges::count_if(plan, &Launch::is_long), 1);
  }
}

TEST(Pipeline, InfoReportsWhatIsAllocated) {
  reset_stand_in();
  {
    const k1b_info info = Context(client::config_for(K1B_BACKEND_CUDA)).info();
    EXPECT_EQ(stand_in().allocations, 2);
    EXPECT_EQ(stand_in().live_bytes, 0);
    const Context again(client::config_for(K1B_BACKEND_CUDA));
    EXPECT_EQ(stand_in().live_bytes, info.device_bytes + info.pinned_bytes);
  }
  const int64_t calls = stand_in().calls;
  const Context on_cpu(client::config_for(K1B_BACKEND_CPU));
  EXPECT_EQ(stand_in().calls, calls);
}

TEST(Auto, SwitchesAtItsBreakEven) {
  k1b_config config = client::config_for(K1B_BACKEND_AUTO);
  config.gpu_min_rows = 5;
  const Context context(config);
  for (const size_t count : {size_t{4}, size_t{5}}) {
    const Sample sample(Check::kSchnorr, count);
    EXPECT_TRUE(context.judge(sample.kind, sample.rows) == sample.answers);
  }
  EXPECT_EQ(context.info().cpu_rows, 4U);
  EXPECT_EQ(context.info().gpu_rows, 5U);
}

// The backends here only sleep, so their break-even is known: 40 ms against 4 ms a row.
TEST(Auto, MeasuresTheBreakEvenAndThenFollowsIt) {
  const auto sleeper = [](std::chrono::milliseconds fixed, std::chrono::milliseconds each) {
    return [=](const Work& call) {
      std::this_thread::sleep_for(fixed + each * call.count);
      std::fill_n(call.outputs.valid, call.count, 1);
    };
  };
  BreakEven break_even;
  break_even.measure(Check::kEcdsa, sleeper(40ms, 0ms), sleeper(0ms, 4ms));
  EXPECT_NEAR(static_cast<double>(break_even.rows()), 10.5, 3);

  // How many of 160 calls go to the GPU, after as many to settle.
  const auto on_gpu = [&](size_t count, double gpu_seconds, double cpu_seconds) {
    int calls = 0;
    for (int i = 0; i < 320; ++i) {
      const bool gpu = break_even.prefers_gpu(count);
      break_even.record(gpu, count, gpu ? gpu_seconds : cpu_seconds);
      calls += gpu && i >= 160 ? 1 : 0;
    }
    return calls;
  };
  EXPECT_EQ(on_gpu(11, 0.040, 0.032), 10);   // The CPU got faster,
  EXPECT_EQ(on_gpu(11, 0.040, 0.050), 150);  // then slower,
  EXPECT_EQ(on_gpu(11, 0.062, 0.050), 10);   // and then the GPU did.
  EXPECT_EQ(on_gpu(100, 9, 1), 160);         // Far from it, nothing is tried or learned.
  EXPECT_EQ(on_gpu(1, 1, 9), 0);
}

#ifdef K1B_HAS_CUDA
TEST(CudaErrors, EachCauseHasItsOwnStatus) {
  const auto status = [](int error, Circumstances now = {13000, true, false}) {
    return status_of_cuda(static_cast<cudaError_t>(error), now);
  };
  EXPECT_EQ(status(cudaErrorInsufficientDriver, {0, true, false}), K1B_ERROR_NO_DRIVER);
  EXPECT_EQ(status(cudaErrorInsufficientDriver), K1B_ERROR_OLD_DRIVER);
  EXPECT_EQ(status(cudaErrorNoDevice), K1B_ERROR_NO_DEVICE);
  EXPECT_EQ(status(cudaErrorMemoryAllocation), K1B_ERROR_DEVICE_MEMORY);
  EXPECT_EQ(status(cudaErrorInitializationError, {13000, true, true}), K1B_ERROR_FORKED);
  for (const int cramped : {2, 35, 304}) {
    EXPECT_EQ(status(cramped, {0, true, false, true}), K1B_ERROR_HOST_MEMORY);
  }
  for (const int start : {3, 304, 999}) EXPECT_EQ(status(start), K1B_ERROR_DRIVER_START);
  for (const int jit : {209, 218, 221, 223}) EXPECT_EQ(status(jit), K1B_ERROR_UNSUPPORTED_DEVICE);
  for (int mps = 805; mps <= 810; ++mps) EXPECT_EQ(status(mps), K1B_ERROR_DEVICE_UNAVAILABLE);
  for (const int sticky : {214, 700, 702, 710, 714, 715, 716, 717, 718, 719, 999}) {
    EXPECT_EQ(status(sticky, {13000, false, false}), K1B_ERROR_DEVICE_FAULT);
  }
}
#endif

}  // namespace
}  // namespace k1b::test
