// The floating-point environment, which belongs to the program's thread.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace k1b {

// While it lasts, the thread rounds to nearest and traps nothing. Then its own modes and flags are
// back.
class DefaultFloatingPoint {
 public:
#ifdef __x86_64__
  // The library has no x87 code, and saving that unit's state would take longer than an add.
  DefaultFloatingPoint() {
    if ((before_ & ~kFlags) != kDefault) _mm_setcsr(kDefault);
  }
  ~DefaultFloatingPoint() {
    if (_mm_getcsr() != before_) _mm_setcsr(before_);
  }
#else
  DefaultFloatingPoint() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&before_); }
#endif
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
#ifdef __x86_64__
  static constexpr unsigned kFlags = 0x3f;
  static constexpr unsigned kDefault = 0x1f80;
  const unsigned before_ = _mm_getcsr();
#else
  std::fenv_t before_{};
#endif
};

}  // namespace k1b
