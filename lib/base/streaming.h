// Reads and writes of memory that passes through a core once.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace k1b {

// How far ahead a loop over rows must ask for memory, to find it in the cache.
constexpr size_t kRowsAhead = 64;

// Asks for the line that an item starts in. The item need not exist.
[[gnu::always_inline]] inline void prefetch_item(const void* base, size_t stride, size_t row) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + row * stride;
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(*-no-int-to-ptr)
}

// Stores that bypass the cache, for memory that only the GPU reads. An ordinary store would first
// fetch the line that it overwrites.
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
