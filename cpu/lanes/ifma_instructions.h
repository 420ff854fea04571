// All the intrinsics of AVX-512 with IFMA, as lanes.h and the fields ask for them.
#pragma once

#include "cpu/scalar/mulx_words.h"

namespace k1b::inline K1B_TARGET {

struct Ifma {
  using OneWord = MulxWords;
  static constexpr size_t kLanes = 8;
  using Words [[gnu::vector_size(64)]] = uint64_t;
  using HalfWords [[gnu::vector_size(64)]] = uint32_t;

  static K1B_ALWAYS_INLINE Words add_low_product(Words sum, Words a, Words b) {
    return Words(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }
  static K1B_ALWAYS_INLINE Words add_high_product(Words sum, Words a, Words b) {
    return Words(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }

  static K1B_ALWAYS_INLINE Words narrow_product(Words a, Words b) {
    return Words(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
  }

  static K1B_ALWAYS_INLINE Words shift_signed(Words a, unsigned bits) {
    return Words(_mm512_maskz_srai_epi64(0xff, __m512i(a), bits));
  }

  static K1B_ALWAYS_INLINE uint32_t zeros(Words a) {
    return _mm512_testn_epi64_mask(__m512i(a), __m512i(a));
  }
  static K1B_ALWAYS_INLINE Words blend(uint32_t lanes, Words theirs, Words others) {
    return Words(
        _mm512_mask_blend_epi64(static_cast<__mmask8>(lanes), __m512i(others), __m512i(theirs)));
  }

  static K1B_ALWAYS_INLINE void transpose(const void* const (&rows)[8], Words (&words)[4]) {
    Words pairs[4];  // Rows i and i + 4.
    for (int i = 0; i < 4; ++i) {
      const __m256i first = _mm256_loadu_si256(static_cast<const __m256i*>(rows[i]));
      const __m256i second = _mm256_loadu_si256(static_cast<const __m256i*>(rows[i + 4]));
      pairs[i] = Words(_mm512_maskz_inserti64x4(0xff, _mm512_castsi256_si512(first), second, 1));
    }
    Words mixed[4];  // The even words, and the odd ones, of two pairs.
    for (int i = 0; i < 4; i += 2) {
      mixed[i] = __builtin_shufflevector(pairs[i], pairs[i + 1], 0, 8, 2, 10, 4, 12, 6, 14);
      mixed[i + 1] = __builtin_shufflevector(pairs[i], pairs[i + 1], 1, 9, 3, 11, 5, 13, 7, 15);
    }
    for (int i = 0; i < 2; ++i) {
      words[i] = __builtin_shufflevector(mixed[i], mixed[i + 2], 0, 1, 8, 9, 4, 5, 12, 13);
      words[i + 2] = __builtin_shufflevector(mixed[i], mixed[i + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
  }
};

}  // namespace k1b::inline K1B_TARGET
