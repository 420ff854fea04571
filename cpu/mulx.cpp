// The scalar engine for x86-64 with BMI2.
#define K1B_TARGET mulx
#include "cpu/target.h"

#ifdef __x86_64__
K1B_BEGIN_TARGET("bmi,bmi2")

#include "cpu/scalar/mulx_words.h"
#include "cpu/scalar/rows.h"

namespace k1b::inline K1B_TARGET {

constexpr cpu::ScalarEngine kEngine = scalar_engine_of<Field64<MulxWords>>();

}  // namespace k1b::inline K1B_TARGET

K1B_END_TARGET
#endif

const k1b::cpu::ScalarEngine* k1b::cpu::mulx_engine() {
#ifdef __x86_64__
  if (features().avx2) return &kEngine;
#endif
  return nullptr;
}
