// The engine for one row across the lanes of AVX-512 with IFMA.
#define K1B_TARGET spread
#include "cpu/target.h"

// A lone row often finds no code in any cache, and then pays for each line of it.
#define K1B_PRODUCT52 [[gnu::noinline]]

#ifdef __x86_64__
K1B_BEGIN_TARGET(K1B_IFMA)

#include "cpu/lanes/ifma_instructions.h"
#include "cpu/spread/row.h"

namespace k1b::inline K1B_TARGET {

constexpr cpu::SpreadEngine* kEngine = judge_spread<Ifma>;

}  // namespace k1b::inline K1B_TARGET

K1B_END_TARGET
#endif

k1b::cpu::SpreadEngine* k1b::cpu::spread_engine() {
#ifdef __x86_64__
  if (features().ifma) return kEngine;
#endif
  return nullptr;
}
