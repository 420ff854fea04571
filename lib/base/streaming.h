// Stores that bypass the cache, for memory that only the GPU reads. An ordinary store would first
// fetch the line that it overwrites.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace k1b {

// The destination and the size are multiples of 8.
inline void stream(uint8_t* destination, const uint8_t* source, size_t size) {
#ifdef __SSE2__
  const auto copy_word = [&](size_t at) {
    long long word = 0;
    std::memcpy(&word, source + at, 8);
    _mm_stream_si64(reinterpret_cast<long long*>(destination + at), word);
  };
  size_t at = 0;
  if (size != 0 && reinterpret_cast<uintptr_t>(destination) % 16 != 0) {
    copy_word(0);
    at = 8;
  }
  for (; at + 16 <= size; at += 16) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(destination + at),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + at)));
  }
  if (at < size) copy_word(at);
#else
  std::memcpy(destination, source, size);
#endif
}

// A thread must call this before another thread or a device reads what it has streamed.
inline void end_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace k1b
