#include "lib/gpu/delivery.h"

#include "lib/base/streaming.h"

namespace k1b {
namespace {

// Waking a helper is worth it for this many bytes of results.
constexpr size_t kBytesPerHelper = 18'000;

struct Tally {
  uint32_t fresh = 0;    // Bore the ticket and their seal.
  uint32_t decided = 0;  // Were valid or invalid.
  uint32_t detours = 0;
  uint32_t redone = 0;

  void operator+=(const Tally& more) {
    fresh += more.fresh;
    decided += more.decided;
    detours += more.detours;
    redone += more.redone;
  }
};

// Delivers rows [first, last), whose results start at `result`. The outputs are a copy that the
// writes cannot alias. The format is a constant. If it is bare, the loop becomes vector code.
[[gnu::always_inline]] inline Tally deliver_rows(ResultFormat format, Ticket ticket,
                                                 const uint8_t* result, const Outputs outputs,
                                                 size_t first, size_t last) {
  Tally tally;
  for (size_t row = first; row < last; ++row, result += format.size()) {
    const Verdict verdict = *reinterpret_cast<const Verdict*>(result);
    const uint32_t fresh = verdict.bears(ticket, format.seal_of(result)) ? 1 : 0;
    const uint32_t valid = verdict.outcome() == Outcome::kValid ? 1 : 0;
    tally.fresh += fresh;
    tally.decided += valid + (verdict.outcome() == Outcome::kInvalid ? 1 : 0);
    tally.detours += verdict.detours().redone | verdict.detours().square_root;
    tally.redone += verdict.detours().redone;
    if (format.is_bare()) {
      outputs.valid[row] = static_cast<uint8_t>(fresh & valid);
      continue;
    }
    prefetch_item(result, format.size(), kRowsAhead);
    outputs.prefetch(row + kRowsAhead);
    if ((fresh & valid) != 0) {
      outputs.accept(row, result + sizeof verdict, result + format.address_offset());
    } else {
      outputs.reject(row);
    }
  }
  return tally;
}

// Rows [first, last) of a range.
Tally deliver(const Range& range, ResultFormat format, Ticket ticket, const uint8_t* chunk,
              size_t first, size_t last) {
  const uint8_t* start = chunk + (range.place + first) * format.size();
  const Outputs& outputs = range.work->outputs;
  first += range.first;
  last += range.first;
  if (format.is_bare()) return deliver_rows({}, ticket, start, outputs, first, last);
  if (!format.has_key) return deliver_rows({false, true}, ticket, start, outputs, first, last);
  if (!format.has_address) return deliver_rows({true, false}, ticket, start, outputs, first, last);
  return deliver_rows({true, true}, ticket, start, outputs, first, last);
}

}  // namespace

void deliver_results(Manifest& manifest, Ticket ticket, const uint8_t* pinned, ThreadPool& pool) {
  const ResultFormat format = format_of(manifest);
  const size_t grain = kBytesPerHelper / format.size();
  for (Range& range : manifest.ranges) {
    Tally total;
    if (range.count <= 2 * grain) {
      total = deliver(range, format, ticket, pinned, 0, range.count);
    } else {
      std::mutex mutex;
      pool.for_brief_slices(range.count, grain, [&](size_t first, size_t last) {
        const Tally tally = deliver(range, format, ticket, pinned, first, last);
        const std::unique_lock lock = lock_briefly(mutex);
        total += tally;
      });
    }
    require(total.fresh == range.count, K1B_ERROR_STALE_OUTPUT);
    require(total.decided == range.count, K1B_ERROR_DEVICE_FAULT);
    range.detours = {total.detours, total.redone};
  }
}

}  // namespace k1b
