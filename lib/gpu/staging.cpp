#include "lib/gpu/staging.h"

#include <algorithm>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace k1b {

void stage_rows(const Columns& columns, size_t first, size_t last, Ticket ticket, uint8_t* pinned) {
#ifdef __SSE2__
  // Only the GPU reads pinned memory. So pack a few rows in the cache, and write them out as whole
  // lines that bypass it: an ordinary store would first fetch the line that it overwrites.
  __m128i buffer[512] = {};
  const size_t row_size = columns.row_size();
  const size_t step = sizeof buffer / row_size / 4 * 4;
  if (step > 0) {
    auto* destination = reinterpret_cast<__m128i*>(pinned);
    for (; first < last; first += step) {
      const size_t count = std::min(step, last - first);
      columns.pack(first, first + count, ticket, reinterpret_cast<uint8_t*>(buffer));
      for (size_t i = 0; i < count * row_size / sizeof *buffer; ++i) {
        _mm_stream_si128(destination++, buffer[i]);
      }
    }
    return _mm_sfence();
  }
#endif
  columns.pack(first, last, ticket, pinned);
}

}  // namespace k1b
