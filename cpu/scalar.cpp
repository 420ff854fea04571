// The scalar engine that every CPU of this architecture can run.
#define K1B_TARGET scalar
#include "cpu/target.h"

#include "cpu/scalar/rows.h"

#if defined(__aarch64__) && defined(__GCC_ASM_FLAG_OUTPUTS__)
#include "cpu/scalar/aarch64_words.h"
using Words = k1b::Aarch64Words;
#else
#include "cpu/scalar/plain_words.h"
using Words = k1b::PlainWords<>;
#endif

const k1b::cpu::ScalarEngine& k1b::cpu::scalar_engine() {
  static constexpr ScalarEngine kEngine = scalar_engine_of<Field64<Words>>();
  const ScalarEngine* quicker = mulx_engine();
  return quicker != nullptr ? *quicker : kEngine;
}
