#include "tests/support/twin.h"

#include <utility>

#include "cuda/kernels/steps.h"

namespace k1b::test {
namespace {

template <uint32_t... S>
constexpr auto all_steps(std::integer_sequence<uint32_t, S...> /*steps*/) {
  return std::array{run_step<Step{S}>...};
}

}  // namespace

void run_on_host(const Launch& launch, const Chunk& chunk) {
  constexpr auto kSteps = all_steps(std::make_integer_sequence<uint32_t, kStepCount>{});
  // Backwards, since a GPU promises no order.
  for (uint32_t role = launch.roles; role-- > 0;) {
    for (uint32_t i = launch.threads; i-- > 0;)
      kSteps.at(static_cast<size_t>(launch.step))(chunk, i, role);
  }
}

}  // namespace k1b::test
