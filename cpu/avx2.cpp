// The engine for AVX2 with FMA: four rows at a time, in 6 limbs of 43 bits that are held in
// doubles.
#define K1B_TARGET avx2
#include "cpu/target.h"

#ifdef __x86_64__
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
#ifdef __x86_64__
  if (features().avx2) return &kEngine;
#endif
  return nullptr;
}
