#define K1B_TARGET probe_avx2
#include "cpu/target.h"
#include "tests/fields/probe.h"

#ifdef __x86_64__
K1B_BEGIN_TARGET(K1B_AVX2)

#include "cpu/lanes/avx2_instructions.h"
#include "cpu/lanes/field43.h"
#include "tests/fields/operations.h"

namespace k1b::inline K1B_TARGET {
constexpr auto* kProbe = probe<Field43<Avx2>, Field43<Avx2, 4>, Field43<Avx2, 4>>;
}

K1B_END_TARGET
#endif

k1b::test::FieldUnderTest k1b::test::avx2_field() {
#ifdef __x86_64__
  return {"avx2", cpu::features().avx2, 4, kProbe};
#else
  return {"avx2", false, 4, nullptr};
#endif
}
