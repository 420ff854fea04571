// plain_words.h for x86-64 with BMI2. mulx multiplies by rdx, writes the low word and then the high
// one, and leaves the carry flag alone.
#pragma once

#include "math/portable.h"

// Given the choice, Clang copies every operand to memory.
#ifdef __clang__
#define K1B_ANY "r"
#else
#define K1B_ANY "rm"
#endif

namespace k1b::inline K1B_TARGET {

// NOLINTBEGIN(readability-non-const-parameter): it does not see what the assembly writes.
// clang-format off
struct MulxWords {
  using Word = uint64_t;

  static K1B_ALWAYS_INLINE void multiply(Word* t, const Word* a, Word b) {
    Word low;
    asm("mulx %[a0], %[t0], %[t1]\n"
        "mulx %[a1], %[low], %[t2];  add %[low], %[t1]\n"
        "mulx %[a2], %[low], %[t3];  adc %[low], %[t2]\n"
        "mulx %[a3], %[low], %[t4];  adc %[low], %[t3];  adc $0, %[t4]\n"
        : [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]),
          [t4] "=&r"(t[4]), [low] "=&r"(low)
        : [a0] K1B_ANY(a[0]), [a1] K1B_ANY(a[1]), [a2] K1B_ANY(a[2]), [a3] K1B_ANY(a[3]),
          [b] "d"(b)
        : "cc");
  }

  static K1B_ALWAYS_INLINE void accumulate(Word* t, const Word* a) {
    asm("add %[a0], %[t0];  adc %[a1], %[t1];  adc %[a2], %[t2];  adc %[a3], %[t3];  adc $0, %[t4]\n"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]),
          [t4] "+&r"(t[4])
        : [a0] K1B_ANY(a[0]), [a1] K1B_ANY(a[1]), [a2] K1B_ANY(a[2]), [a3] K1B_ANY(a[3])
        : "cc");
  }

  static K1B_ALWAYS_INLINE void cross_products(Word* t, const Word* a) {
    Word low;
    Word high;
    asm("mov %[a0], %%rdx\n"
        "mulx %[a1], %[t1], %[t2]\n"
        "mulx %[a2], %[low], %[t3];  add %[low], %[t2]\n"
        "mulx %[a3], %[low], %[t4];  adc %[low], %[t3]\n"
        "mov %[a3], %%rdx\n"
        "mulx %[a1], %[low], %[t5];  adc %[low], %[t4]\n"
        "mulx %[a2], %[low], %[t6];  adc %[low], %[t5];  adc $0, %[t6]\n"
        "mov %[a1], %%rdx\n"
        "mulx %[a2], %[low], %[high]\n"
        "add %[low], %[t3];  adc %[high], %[t4];  adc $0, %[t5];  adc $0, %[t6]\n"
        : [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]), [t4] "=&r"(t[4]),
          [t5] "=&r"(t[5]), [t6] "=&r"(t[6]), [low] "=&r"(low), [high] "=&r"(high)
        : [a0] K1B_ANY(a[0]), [a1] K1B_ANY(a[1]), [a2] K1B_ANY(a[2]), [a3] K1B_ANY(a[3])
        : "rdx", "cc");
  }

  static K1B_ALWAYS_INLINE void add_squares(Word* t, const Word* a) {
    Word high;
    asm("mov $0, %[t7]\n"
        "add %[t1], %[t1];  adc %[t2], %[t2];  adc %[t3], %[t3]\n"
        "adc %[t4], %[t4];  adc %[t5], %[t5];  adc %[t6], %[t6];  adc $0, %[t7]\n"
        "mov %[a0], %%rdx;  mulx %%rdx, %[t0], %[high];  add %[high], %[t1]\n"
        "mov %[a1], %%rdx;  mulx %%rdx, %%rdx, %[high];  adc %%rdx, %[t2];  adc %[high], %[t3]\n"
        "mov %[a2], %%rdx;  mulx %%rdx, %%rdx, %[high];  adc %%rdx, %[t4];  adc %[high], %[t5]\n"
        "mov %[a3], %%rdx;  mulx %%rdx, %%rdx, %[high];  adc %%rdx, %[t6];  adc %[high], %[t7]\n"
        : [t0] "=&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]),
          [t4] "+&r"(t[4]), [t5] "+&r"(t[5]), [t6] "+&r"(t[6]), [t7] "=&r"(t[7]),
          [high] "=&r"(high)
        : [a0] K1B_ANY(a[0]), [a1] K1B_ANY(a[1]), [a2] K1B_ANY(a[2]), [a3] K1B_ANY(a[3])
        : "rdx", "cc");
  }

  static K1B_ALWAYS_INLINE bool add_product(Word* t, Word a, Word b) {
    Word low;
    Word high;
    bool out;
    asm("mulx %[a0], %[low], %[high];  add %[low], %[t0];  adc %[high], %[t1]\n"
        : [t0] "+r"(t[0]), [t1] "+r"(t[1]), [low] "=&r"(low), [high] "=&r"(high),
          [out] "=@ccc"(out)
        : [a0] "r"(a), [b] "d"(b));
    return out;
  }

  static K1B_ALWAYS_INLINE Word add(Word* t, const Word* a, const Word& b) {
    Word out = 0;
    asm("add %[a0], %[t0];  adc %[a1], %[t1];  adc %[a2], %[t2];  adc %[a3], %[t3]\n"
        "cmovc %[b], %[out]\n"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]),
          [out] "+&r"(out)
        : [a0] K1B_ANY(a[0]), [a1] K1B_ANY(a[1]), [a2] K1B_ANY(a[2]), [a3] K1B_ANY(a[3]),
          [b] K1B_ANY(b)
        : "cc");
    return out;
  }

  static K1B_ALWAYS_INLINE Word subtract(Word* t, const Word* a, const Word& b) {
    Word out = 0;
    asm("sub %[a0], %[t0];  sbb %[a1], %[t1];  sbb %[a2], %[t2];  sbb %[a3], %[t3]\n"
        "cmovc %[b], %[out]\n"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]),
          [out] "+&r"(out)
        : [a0] K1B_ANY(a[0]), [a1] K1B_ANY(a[1]), [a2] K1B_ANY(a[2]), [a3] K1B_ANY(a[3]),
          [b] K1B_ANY(b)
        : "cc");
    return out;
  }
};
// clang-format on
// NOLINTEND(readability-non-const-parameter)

}  // namespace k1b::inline K1B_TARGET
