// Whose rows a chunk holds, on the GPU or the CPU.
#pragma once

#include <vector>

#include "lib/request/request.h"

namespace k1b {

// Rows [first, first + count) of a request, which are the chunk's from `place` on.
struct Range {
  const Work* work;
  size_t first;
  uint32_t count;
  Request* request = nullptr;
  uint32_t place = 0;
  Extra extra = {};
  uint32_t annex_next = 0, annex_end = 0;  // What is left of its part of the annex.
  DetourCounts detours = {};
};

// Work on the host holds up all who share a chunk. So they share one only up to this many bytes of
// it, for each row that the chunk could hold.
constexpr size_t kWorkedBytesPerRow = 1024;

// What one chunk may hold.
struct Capacity {
  size_t rows;
  size_t bytes;  // Of the rows and the annex. Enough for one row with the longest message.
};

class Manifest {
 public:
  explicit Manifest(size_t most_ranges) { ranges.reserve(most_ranges); }

  // Starts afresh, and takes rows from the waiting requests in turn until it is full. A request
  // that has rows left goes to the back. Needs a request, and allocates nothing.
  void fill(List<Request>& waiting, const Capacity& capacity);

  size_t input_bytes() const { return size_t{count} * shape.size + extra.annexed; }

  std::vector<Range> ranges;
  uint32_t count = 0;
  RowShape shape;
  Extra extra;
  bool wants_keys = false;
  bool wants_addresses = false;
  std::optional<Kernels> kernels;  // If one of its requests insists.

 private:
  bool take_from(Request& request, const Capacity& capacity);
};

}  // namespace k1b
