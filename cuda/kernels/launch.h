// What the host tells a kernel.
#pragma once

#include "cuda/kernels/job.h"
#include "cuda/kernels/results.h"

namespace k1b {

// One kernel each. steps.h says what they do, and plan.cpp in which order they run.
enum class Step : uint32_t {
  kFillFirstEntries,
  kFillOtherEntries,
  kDecode,
  kPose,
  kInvertDivisors,
  kMultiply,
  kAddTweak,
  kSpreadPrepare,
  kSpreadMultiply,
  kPairedMultiply,
  kSpreadFinish,
  kInvertDenominators,
  kJudge,
};
constexpr uint32_t kStepCount = static_cast<uint32_t>(Step::kJudge) + 1;

// The threads that share a row in the steps that have several. The slowest come first, so that
// the GPU gives each of their blocks a multiprocessor of its own. The root's blocks then join the
// first role's, which has less to do than the second.
enum PrepareRole : uint32_t { kTableRole, kScalarRole, kPrepareRoles };
enum MultiplyRole : uint32_t { kLowRole, kHighRole, kRootRole, kGeneratorRole, kMultiplyRoles };
static_assert(kMultiplyRoles <= kMaxRoles);

// The largest block, which is one warp for each scheduler of a multiprocessor, and how many of them
// must fit on one. Four leave each thread 128 registers. Pairs need more, and never fill the GPU.
constexpr uint32_t kMaxBlock = 128;
template <Step S>
constexpr uint32_t kResidentBlocks = S == Step::kPairedMultiply ? 3 : 4;

// A chunk of rows. The rows and the results may be in pinned memory, and the rest is the device's.
struct Chunk {
  Ticket ticket;
  uint32_t count;
  uint32_t row_size;
  uint32_t group;  // How many rows share an inversion.
  ResultFormat result_format;
  uint8_t* rows;
  uint8_t* results;
  Job* jobs;
  GeneratorTable generator;
};

// Runs a step for each index below `threads` in each role.
struct Launch {
  Step step;
  uint32_t threads;
  uint32_t roles;
  uint32_t block;

  // Other steps pass these in the GPU's queue, so that the next of them is always ready.
  bool is_long() const { return step == Step::kMultiply || step == Step::kAddTweak; }
};

// The kernel of a step, for cudaLaunchKernelExC. Its arguments are (Chunk, uint32_t threads).
const void* kernel_of(Step step);

}  // namespace k1b
