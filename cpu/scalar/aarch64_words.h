// plain_words.h for aarch64. After a subtraction, its carry flag is the opposite of the borrow.
#pragma once

#include "math/portable.h"

namespace k1b::inline K1B_TARGET {

// NOLINTBEGIN(readability-non-const-parameter): it does not see what the assembly writes.
// clang-format off
struct Aarch64Words {
  using Word = uint64_t;

  static K1B_ALWAYS_INLINE void multiply(Word* t, const Word* a, Word b) {
    Word low;
    asm("mul %[t0], %[a0], %[b];   umulh %[t1], %[a0], %[b]\n"
        "mul %[low], %[a1], %[b];  umulh %[t2], %[a1], %[b];  adds %[t1], %[t1], %[low]\n"
        "mul %[low], %[a2], %[b];  umulh %[t3], %[a2], %[b];  adcs %[t2], %[t2], %[low]\n"
        "mul %[low], %[a3], %[b];  umulh %[t4], %[a3], %[b];  adcs %[t3], %[t3], %[low]\n"
        "adc %[t4], %[t4], xzr\n"
        : [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]),
          [t4] "=&r"(t[4]), [low] "=&r"(low)
        : [a0] "r"(a[0]), [a1] "r"(a[1]), [a2] "r"(a[2]), [a3] "r"(a[3]), [b] "r"(b)
        : "cc");
  }

  static K1B_ALWAYS_INLINE void accumulate(Word* t, const Word* a) {
    asm("adds %[t0], %[t0], %[a0];  adcs %[t1], %[t1], %[a1]\n"
        "adcs %[t2], %[t2], %[a2];  adcs %[t3], %[t3], %[a3];  adc %[t4], %[t4], xzr\n"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]),
          [t4] "+&r"(t[4])
        : [a0] "r"(a[0]), [a1] "r"(a[1]), [a2] "r"(a[2]), [a3] "r"(a[3])
        : "cc");
  }

  static K1B_ALWAYS_INLINE void cross_products(Word* t, const Word* a) {
    Word low;
    asm("mul %[t1], %[a0], %[a1];   umulh %[t2], %[a0], %[a1]\n"
        "mul %[low], %[a0], %[a2];  umulh %[t3], %[a0], %[a2];  adds %[t2], %[t2], %[low]\n"
        "mul %[low], %[a0], %[a3];  umulh %[t4], %[a0], %[a3];  adcs %[t3], %[t3], %[low]\n"
        "mul %[low], %[a1], %[a3];  umulh %[t5], %[a1], %[a3];  adcs %[t4], %[t4], %[low]\n"
        "mul %[low], %[a2], %[a3];  umulh %[t6], %[a2], %[a3];  adcs %[t5], %[t5], %[low]\n"
        "adc %[t6], %[t6], xzr\n"
        "mul %[low], %[a1], %[a2];    adds %[t3], %[t3], %[low]\n"
        "umulh %[low], %[a1], %[a2];  adcs %[t4], %[t4], %[low]\n"
        "adcs %[t5], %[t5], xzr;   adc %[t6], %[t6], xzr\n"
        : [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]), [t4] "=&r"(t[4]),
          [t5] "=&r"(t[5]), [t6] "=&r"(t[6]), [low] "=&r"(low)
        : [a0] "r"(a[0]), [a1] "r"(a[1]), [a2] "r"(a[2]), [a3] "r"(a[3])
        : "cc");
  }

  static K1B_ALWAYS_INLINE void add_squares(Word* t, const Word* a) {
    Word low;
    asm("adds %[t1], %[t1], %[t1];  adcs %[t2], %[t2], %[t2];  adcs %[t3], %[t3], %[t3]\n"
        "adcs %[t4], %[t4], %[t4];  adcs %[t5], %[t5], %[t5];  adcs %[t6], %[t6], %[t6]\n"
        "umulh %[t7], %[a3], %[a3];   adc %[t7], %[t7], xzr\n"
        "mul %[t0], %[a0], %[a0]\n"
        "umulh %[low], %[a0], %[a0];  adds %[t1], %[t1], %[low]\n"
        "mul %[low], %[a1], %[a1];    adcs %[t2], %[t2], %[low]\n"
        "umulh %[low], %[a1], %[a1];  adcs %[t3], %[t3], %[low]\n"
        "mul %[low], %[a2], %[a2];    adcs %[t4], %[t4], %[low]\n"
        "umulh %[low], %[a2], %[a2];  adcs %[t5], %[t5], %[low]\n"
        "mul %[low], %[a3], %[a3];    adcs %[t6], %[t6], %[low];  adc %[t7], %[t7], xzr\n"
        : [t0] "=&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]),
          [t4] "+&r"(t[4]), [t5] "+&r"(t[5]), [t6] "+&r"(t[6]), [t7] "=&r"(t[7]),
          [low] "=&r"(low)
        : [a0] "r"(a[0]), [a1] "r"(a[1]), [a2] "r"(a[2]), [a3] "r"(a[3])
        : "cc");
  }

  static K1B_ALWAYS_INLINE bool add_product(Word* t, Word a, Word b) {
    Word low;
    Word high;
    bool out;
    asm("mul %[low], %[a0], %[b];  umulh %[high], %[a0], %[b]\n"
        "adds %[t0], %[t0], %[low];  adcs %[t1], %[t1], %[high]\n"
        : [t0] "+r"(t[0]), [t1] "+r"(t[1]), [low] "=&r"(low), [high] "=&r"(high),
          [out] "=@cccs"(out)
        : [a0] "r"(a), [b] "r"(b));
    return out;
  }

  static K1B_ALWAYS_INLINE Word add(Word* t, const Word* a, Word b) {
    Word out;
    asm("adds %[t0], %[s0], %[a0];  adcs %[t1], %[s1], %[a1]\n"
        "adcs %[t2], %[s2], %[a2];  adcs %[t3], %[s3], %[a3]\n"
        "csel %[out], %[b], xzr, cs\n"
        : [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]),
          [out] "=r"(out)
        : [s0] "r"(t[0]), [s1] "r"(t[1]), [s2] "r"(t[2]), [s3] "r"(t[3]), [a0] "r"(a[0]),
          [a1] "r"(a[1]), [a2] "r"(a[2]), [a3] "r"(a[3]), [b] "r"(b)
        : "cc");
    return out;
  }

  static K1B_ALWAYS_INLINE Word subtract(Word* t, const Word* a, Word b) {
    Word out;
    asm("subs %[t0], %[s0], %[a0];  sbcs %[t1], %[s1], %[a1]\n"
        "sbcs %[t2], %[s2], %[a2];  sbcs %[t3], %[s3], %[a3]\n"
        "csel %[out], %[b], xzr, cc\n"
        : [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]),
          [out] "=r"(out)
        : [s0] "r"(t[0]), [s1] "r"(t[1]), [s2] "r"(t[2]), [s3] "r"(t[3]), [a0] "r"(a[0]),
          [a1] "r"(a[1]), [a2] "r"(a[2]), [a3] "r"(a[3]), [b] "r"(b)
        : "cc");
    return out;
  }
};
// clang-format on
// NOLINTEND(readability-non-const-parameter)

}  // namespace k1b::inline K1B_TARGET
