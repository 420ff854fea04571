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
  Stager(Manifest& manifest, Ticket ticket, uint8_t* pinned)
      : manifest_(manifest), ticket_(ticket), stride_(manifest.shape.size), pinned_(pinned) {}

  // These two take the chunk's rows [place, last). Threads may run them at once.
  void stage(size_t place, size_t last) const {
    alignas(64) uint8_t buffer[32 * kMaxRowSize] = {};
    for_ranges(place, last, [&](Range& range, size_t from, size_t count) {
      if (range.is_worked) return pack(range, from, count, pinned_ + from * stride_);
      for (size_t some = 0; count > 0; from += some, count -= some) {
        some = std::min(count, sizeof buffer / kMaxRowSize);
        pack(range, from, some, buffer);
        stream(pinned_ + from * stride_, buffer, some * stride_);
      }
    });
    end_streaming();
  }

  void hash(size_t place, size_t last) const {
    for_ranges(place, last, [&](const Range& range, size_t from, size_t count) {
      const size_t first = range.first + from - range.place;
      range.request->work.rows->hash_apart(first, first + count, pinned_ + from * stride_, stride_);
    });
  }

 private:
  // Calls visit(range, place, count) for each part of [place, last) that lies in one range.
  template <class Visit>
  void for_ranges(size_t place, size_t last, Visit visit) const {
    auto range =
        std::partition_point(manifest_.ranges.begin(), manifest_.ranges.end(),
                             [&](const Range& each) { return each.place + each.count <= place; });
    for (; place < last; ++range) {
      const size_t end = std::min<size_t>(last, range->place + range->count);
      visit(*range, place, end - place);
      place = end;
    }
  }

  void pack(Range& range, size_t place, size_t count, uint8_t* destination) const {
    const Rows& rows = *range.request->work.rows;
    const size_t first = range.first + place - range.place;
    Annex annex(pinned_, range.annex_next, range.annex_end);
    rows.pack(first, first + count, destination, stride_, &annex);
    for (size_t i = 0; i < count; ++i, destination += stride_) {
      reinterpret_cast<RowHeader*>(destination)->ticket = ticket_;
    }
  }

  Manifest& manifest_;
  const Ticket ticket_;
  const size_t stride_;
  uint8_t* const pinned_;
};

}  // namespace

void stage_rows(Manifest& manifest, Ticket ticket, uint8_t* pinned, ThreadPool& pool) {
  const Stager stager(manifest, ticket, pinned);
  const Extra& extra = manifest.extra;
  const auto slices_for = [](size_t effort, size_t share) {
    return std::clamp<size_t>(effort / std::max(share, kBytesPerHelper), 1, kMaxSlices);
  };
  const size_t packing = slices_for(manifest.input_bytes() + 4 * (extra.worked - extra.hashed), 0);
  const size_t hashing =
      extra.hashed == 0 ? 0 : slices_for(4 * extra.hashed, 4 * extra.least_share);
  // Hashing comes first, since it cannot be cut as fine.
  const size_t rows = manifest.count;
  pool.for_slices(hashing + packing, 1, [&](size_t slice, size_t /*last*/) {
    if (slice < hashing) return stager.hash(rows * slice / hashing, rows * (slice + 1) / hashing);
    slice -= hashing;
    stager.stage(rows * slice / packing, rows * (slice + 1) / packing);
  });
}

}  // namespace k1b
