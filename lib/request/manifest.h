// Whose rows a chunk holds.
#pragma once

#include <vector>

#include "lib/request/request.h"

namespace k1b {

// Rows [first, first + count) of a request, which are the chunk's from `place` on.
struct Range {
  Request* request;
  size_t first;
  uint32_t count;
  uint32_t place;
  bool is_worked;                  // Then it is packed in place, where its digests are written too.
  uint32_t annex_next, annex_end;  // What is left of its part of the annex.
  DetourCounts detours = {};
};

// Extra bytes hold up all who share a chunk. This bounds them, for each row that it could hold.
constexpr size_t kExtraBytesPerRow = 1024;

// What one chunk may hold.
struct Capacity {
  size_t rows;
  size_t bytes;  // Of the rows and the annex. Enough for one row with the longest message.
};

class Manifest {
 public:
  Manifest() { ranges.reserve(kMaxRanges); }

  // Starts afresh, and takes rows from the waiting requests in turn until it is full. A request
  // that has rows left goes to the back. Needs a request, and allocates nothing.
  void fill(List<Request>& waiting, const Capacity& capacity);

  size_t input_bytes() const { return size_t{count} * shape.size + extra.annexed; }

  std::vector<Range> ranges;
  uint32_t count = 0;
  RowShape shape;
  Extra extra;
  ResultFormat result_format;
  std::optional<Kernels> kernels;  // If one of its requests insists.

 private:
  static constexpr size_t kMaxRanges = 2048;

  bool take_from(Request& request, const Capacity& capacity);
};

}  // namespace k1b
