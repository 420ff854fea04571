#define K1B_TARGET probe_scalar
#include "cpu/target.h"
#include "tests/fields/probe.h"

#ifdef __x86_64__
#include "cpu/scalar/mulx_words.h"
#else
#include "cpu/scalar/aarch64_words.h"
#endif
#include "cpu/scalar/plain_words.h"
#include "tests/fields/operations.h"

k1b::test::FieldUnderTest k1b::test::plain_field() {
  return {"plain", true, 1, probe<Field64<PlainWords<>>>};
}

k1b::test::FieldUnderTest k1b::test::assembly_field() {
#ifdef __x86_64__
  return {"mulx", cpu::features().avx2, 1, probe<Field64<MulxWords>>};
#else
  return {"aarch64", true, 1, probe<Field64<Aarch64Words>>};
#endif
}
