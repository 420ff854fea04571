// What a test gives to one of the CPU's fields, and what it gets back: plain words, since each
// instruction set has its own types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace k1b::test {

using Bits = std::array<uint32_t, 8>;

struct Lane {
  // The limbs of two factors, a and b, and of two terms of a sum, c and d. In two's complement.
  uint64_t limb[4][6];

  // In the order of `probe`, each below p.
  Bits result[11];
  bool c_is_zero, c_is_odd;

  // Only the vector engines multiply these, mod n.
  Bits scalar[2], scalar_product;
  bool scalars_are_equal;
};

struct FieldUnderTest {
  const char* name;
  bool is_runnable;
  size_t lanes;
  void (*probe)(Lane* lanes);
};

FieldUnderTest plain_field();
FieldUnderTest assembly_field();
FieldUnderTest avx2_field();
FieldUnderTest ifma_field();

}  // namespace k1b::test
