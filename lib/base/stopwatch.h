// Wall-clock time since construction.
#pragma once

#include "lib/base/spin.h"

namespace k1b {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace k1b
