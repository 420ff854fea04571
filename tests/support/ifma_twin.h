// A portable twin of the IFMA engines: the real code, over plain loops in place of the
// instructions. The host tests link it in their place.
#pragma once

#include <atomic>

namespace k1b::test {

struct StandIns {
  static inline bool are_linked = false;
};

// The twin is slow, so only the contexts that open while one of these lasts can find it.
struct TwinOffered {
  static inline std::atomic<bool> now = false;

  explicit TwinOffered(bool offered = true) { now = offered; }
  ~TwinOffered() { now = false; }
  TwinOffered(const TwinOffered&) = delete;
  TwinOffered& operator=(const TwinOffered&) = delete;
};

}  // namespace k1b::test
