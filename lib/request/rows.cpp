#include "lib/request/rows.h"

#include "lib/base/streaming.h"

namespace k1b {
namespace {

// Copies the bytes to the annex, and tells the row. If the caller has changed their size since the
// chunk was planned, there may be no room. Then the row is left without them.
void put_in_annex(k1b_bytes bytes, Annex& annex, uint32_t& size, uint32_t& offset) {
  const std::optional<uint32_t> taken = annex.take(bytes.size);
  size = taken ? static_cast<uint32_t>(bytes.size) : 0;
  offset = taken.value_or(0);
  std::copy_n(bytes.data, size, annex.at(offset));
}

}  // namespace

void Rows::stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
                 Staging& staging) const {
  const size_t stride = staging.stride;
  // Small, since it may be on a caller's stack. What a short row leaves of it goes to the device
  // too.
  alignas(64) uint8_t buffer[2304];
  std::memset(buffer, 0, std::min(sizeof buffer, (last - first) * stride));
  for (size_t count = 0; first < last; first += count, destination += count * stride) {
    count = std::min(last - first, sizeof buffer / stride);
    pack(first, first + count, buffer, stride);
    for (size_t i = 0; i < count; ++i) {
      uint8_t* packed = buffer + i * stride;
      auto& header = row_at<RowHeader>(packed);
      header.ticket = staging.ticket;
      if (header.is_transaction) {
        auto& row = row_at<TransactionRow>(packed);
        put_in_annex(outside(first + i), annex, row.size, row.offset);
      } else if (has_long_message(packed)) {
        auto& row = row_at<SchnorrRow>(packed);
        put_in_annex(outside(first + i), annex, row.message_size, row.long_message_offset);
      }
    }
    stream(destination, buffer, count * stride);
  }
}

}  // namespace k1b
