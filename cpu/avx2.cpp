// The engine for AVX2 with FMA: four rows at a time, in 6 limbs of 43 bits that are held in
// doubles.
#define K1B_TARGET avx2
#include "cpu/target.h"

// It rounds by adding a constant and taking it off again, which a compiler that may reassociate
// would drop. It has no product that a compiler could fuse.
#if defined(__x86_64__) && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
#define K1B_HAS_AVX2
#ifdef __clang__  // Which has no macro for all such flags.
#pragma float_control(precise, on)
#endif
K1B_BEGIN_TARGET(K1B_AVX2)

#include "cpu/lanes/avx2_instructions.h"
#include "cpu/lanes/field43.h"
#include "cpu/lanes/passes.h"

namespace k1b::inline K1B_TARGET {

constexpr cpu::Engine kEngine = engine_of<Field43<Avx2>, 12>(3);

}  // namespace k1b::inline K1B_TARGET

K1B_END_TARGET
#endif

const k1b::cpu::Engine* k1b::cpu::avx2_engine() {
#ifdef K1B_HAS_AVX2
  if (features().avx2) return &kEngine;
#endif
  return nullptr;
}
