#include "lib/request/manifest.h"

namespace k1b {

void Manifest::fill(List<Request>& waiting, const Capacity& capacity) {
  ranges.clear();
  count = 0;
  shape = {};
  extra = {};
  wants_keys = wants_addresses = false;
  kernels.reset();
  while (!waiting.empty() && ranges.size() < ranges.capacity() &&
         take_from(waiting.front(), capacity)) {
    Request& request = waiting.pop();
    if (request.given == request.work.count) continue;
    waiting.push(request);
    break;
  }
  // Only now is it known where the rows end and the annex starts.
  for (Range& range : ranges) {
    range.annex_next += count * shape.size;
    range.annex_end += count * shape.size;
  }
}

// Returns whether any row fitted.
bool Manifest::take_from(Request& request, const Capacity& capacity) {
  const Work& work = request.work;
  size_t rows = std::min(work.count - request.given, capacity.rows - count);
  Extra more;
  for (;; rows = rows * 3 / 4) {
    if (rows == 0) return false;
    const bool is_head = request.given == 0 && rows == request.head.count;
    more = is_head ? request.head.extra : work.rows->extra(request.given, request.given + rows);
    const Extra total = extra + more;
    const bool fits =
        (count + rows) * size_t{std::max(shape.size, request.shape.size)} + total.annexed <=
            capacity.bytes &&
        (count == 0 || total.worked <= kWorkedBytesPerRow * capacity.rows);
    if (fits || count + rows == 1) break;
  }
  ranges.push_back({&work, request.given, static_cast<uint32_t>(rows), &request, count, more,
                    static_cast<uint32_t>(extra.annexed),
                    static_cast<uint32_t>(extra.annexed + more.annexed)});
  request.given += rows;
  count += static_cast<uint32_t>(rows);
  shape |= request.shape;
  extra = extra + more;
  wants_keys |= work.outputs.wants_key();
  wants_addresses |= work.outputs.wants_address();
  if (!kernels) kernels = request.kernels;
  return true;
}

}  // namespace k1b
