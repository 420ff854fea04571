// Memory budgets, plans, and CUDA's errors.
#include <algorithm>

#include "cuda/kernels/plan.h"
#include "lib/gpu/layout.h"
#include "tests/support/backend_test.h"
#include "tests/support/stand_in.h"

#ifdef K1B_HAS_CUDA
#include "lib/device/cuda_status.h"
#endif

namespace k1b::test {
namespace {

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
  const Layout h100(k1batch::config_for(K1B_BACKEND_CUDA).max_device_memory, 132);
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
    const k1b_info info = Context(k1batch::config_for(K1B_BACKEND_CUDA)).info();
    EXPECT_EQ(stand_in().allocations, 2);
    EXPECT_EQ(stand_in().live_bytes, 0);
    const Context again(k1batch::config_for(K1B_BACKEND_CUDA));
    EXPECT_EQ(stand_in().live_bytes, info.device_bytes + info.pinned_bytes);
  }
  const int64_t calls = stand_in().calls;
  const Context on_cpu(k1batch::config_for(K1B_BACKEND_CPU));
  EXPECT_EQ(stand_in().calls, calls);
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
