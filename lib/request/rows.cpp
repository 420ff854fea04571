#include "lib/request/rows.h"

#include "lib/base/streaming.h"

namespace k1b {

void Rows::stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
                 Staging& staging) const {
  const size_t stride = staging.stride;
  for (size_t count = 0; first < last; first += count, destination += count * stride) {
    count = std::min(last - first, sizeof staging.buffer / kMaxRowSize);
    pack(first, first + count, staging.buffer, stride);
    for (size_t i = 0; i < count; ++i) {
      uint8_t* packed = staging.buffer + i * stride;
      reinterpret_cast<RowHeader*>(packed)->ticket = staging.ticket;
      if (!has_long_message(packed)) continue;
      auto& row = *reinterpret_cast<SchnorrRow*>(packed);
      row.long_message_offset = *annex.take(row.message_size);  // Its size has not changed.
      std::memcpy(annex.at(row.long_message_offset), long_message(first + i), row.message_size);
    }
    stream(destination, staging.buffer, count * stride);
  }
}

}  // namespace k1b
