// The engine for AVX-512 with IFMA: eight rows at a time, in 5 limbs of 52 bits.
#define K1B_TARGET ifma
#include "cpu/target.h"

#ifdef __x86_64__
K1B_BEGIN_TARGET(K1B_IFMA)

#include "cpu/lanes/field52.h"
#include "cpu/lanes/ifma_instructions.h"
#include "cpu/lanes/passes.h"

namespace k1b::inline K1B_TARGET {

constexpr cpu::Engine kEngine = engine_of<Field52<Ifma>, 13>(4);

}  // namespace k1b::inline K1B_TARGET

K1B_END_TARGET
#endif

const k1b::cpu::Engine* k1b::cpu::ifma_engine() {
#ifdef __x86_64__
  if (features().ifma) return &kEngine;
#endif
  return nullptr;
}
