#define K1B_TARGET probe_ifma
#include "cpu/target.h"
#include "tests/fields/probe.h"

#ifdef __x86_64__
K1B_BEGIN_TARGET(K1B_IFMA)

#include "cpu/lanes/field52.h"
#include "cpu/lanes/ifma_instructions.h"
#include "tests/fields/operations.h"

namespace k1b::inline K1B_TARGET {
constexpr auto* kProbe = probe<Field52<Ifma>, Field52<Ifma>, Field52<Ifma, 1000>>;
}

K1B_END_TARGET
#endif

k1b::test::FieldUnderTest k1b::test::ifma_field() {
#ifdef __x86_64__
  return {"ifma", cpu::features().ifma, 8, kProbe};
#else
  return {"ifma", false, 8, nullptr};
#endif
}
