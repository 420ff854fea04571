#include "lib/gpu/staging.h"

#include "lib/base/streaming.h"

namespace k1b {

void stage_rows(Manifest& manifest, Ticket ticket, uint8_t* pinned, ThreadPool& pool) {
  std::vector<Range>& ranges = manifest.ranges;
  const size_t stride = manifest.shape.size;

  // Stages the chunk's rows [from, to), but a range that is worked on goes with its first row.
  const auto stage = [&](size_t from, size_t to) {
    Staging staging = {ticket, stride, pool};
    auto range = std::partition_point(ranges.begin(), ranges.end(), [&](const Range& each) {
      return each.place + each.count <= from;
    });
    for (; range != ranges.end() && range->place < to; ++range) {
      const bool is_worked = range->extra.worked > 0;
      if (is_worked && range->place < from) continue;
      const size_t skipped = std::max<size_t>(from, range->place) - range->place;
      const size_t end =
          is_worked ? range->count : std::min<size_t>(to - range->place, range->count);
      staging.extra = range->extra;
      Annex annex(pinned, range->annex_next, range->annex_end);
      range->work->rows->stage(range->first + skipped, range->first + end,
                               pinned + (range->place + skipped) * stride, annex, staging);
    }
    end_streaming();
  };
  const size_t threads = Staging::threads_for(manifest.input_bytes() + manifest.extra.worked);
  const size_t grain = (manifest.count + threads - 1) / threads;
  if (manifest.extra.worked == 0) return pool.for_brief_slices(manifest.count, grain, stage);
  ranges.size() == 1 ? stage(0, manifest.count) : pool.for_slices(manifest.count, {grain}, stage);
}

}  // namespace k1b
