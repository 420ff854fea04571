// One kernel for each step.
#include <utility>

#include "cuda/kernels/compiler.h"
#include "cuda/kernels/steps.h"

namespace k1b {

template <Step S>
__global__ __launch_bounds__(kMaxBlock,
                             kResidentBlocks<S>) void kernel(const __grid_constant__ Chunk chunk,
                                                             uint32_t threads) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < threads) run_step<S>(chunk, index, blockIdx.y);
}

template <uint32_t... S>
const void* kernel_of(Step step, std::integer_sequence<uint32_t, S...>) {
  const void* const kernels[] = {reinterpret_cast<const void*>(kernel<Step{S}>)...};
  return kernels[static_cast<uint32_t>(step)];
}

const void* kernel_of(Step step) {
  return kernel_of(step, std::make_integer_sequence<uint32_t, kStepCount>{});
}

}  // namespace k1b
