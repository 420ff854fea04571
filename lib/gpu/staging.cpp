#include "lib/gpu/staging.h"

#include "lib/base/streaming.h"

namespace k1b {
namespace {

// Waking a helper is worth it for this much copying. Working on a byte takes as long as copying
// four.
constexpr size_t kBytesPerHelper = 90'000;
constexpr size_t kMaxSlices = 16;

class Stager {
 public:
  Stager(const Manifest& manifest, Ticket ticket, uint8_t* pinned)
      : manifest_(manifest),
        ticket_(ticket),
        stride_(manifest.shape.size),
        pinned_(pinned),
        annex_(pinned, manifest.count * stride_) {}

  // The chunk's rows [place, last). Threads may stage different rows at once.
  void stage(size_t place, size_t last) {
    alignas(64) uint8_t buffer[32 * kMaxRowSize] = {};
    auto range =
        std::partition_point(manifest_.ranges.begin(), manifest_.ranges.end(),
                             [&](const Range& each) { return each.place + each.count <= place; });
    while (place < last) {
      if (place == range->place + range->count) ++range;
      size_t count = std::min<size_t>(last, range->place + range->count) - place;
      if (range->is_worked) {  // All at once, so that the hashing keeps its lanes full.
        pack(*range, place, count, pinned_ + place * stride_);
      } else {
        count = std::min(count, sizeof buffer / kMaxRowSize);
        pack(*range, place, count, buffer);
        stream(pinned_ + place * stride_, buffer, count * stride_);
      }
      place += count;
    }
    end_streaming();
  }

 private:
  void pack(const Range& range, size_t place, size_t count, uint8_t* destination) {
    const Rows& rows = *range.request->work.rows;
    const size_t first = range.first + place - range.place;
    rows.pack(first, first + count, destination, stride_, &annex_);
    for (size_t i = 0; i < count; ++i, destination += stride_) {
      reinterpret_cast<RowHeader*>(destination)->ticket = ticket_;
    }
  }

  const Manifest& manifest_;
  const Ticket ticket_;
  const size_t stride_;
  uint8_t* const pinned_;
  Annex annex_;
};

}  // namespace

void stage_rows(const Manifest& manifest, Ticket ticket, uint8_t* pinned, ThreadPool& pool) {
  Stager stager(manifest, ticket, pinned);
  const size_t effort = manifest.input_bytes() + 4 * manifest.extra.worked;
  const size_t slices = std::clamp<size_t>(effort / kBytesPerHelper, 1, kMaxSlices);
  pool.for_slices(manifest.count, (manifest.count - 1) / slices + 1,
                  [&](size_t first, size_t last) { stager.stage(first, last); });
}

}  // namespace k1b
