// Which instructions this CPU has and its system allows.
#pragma once

namespace k1b::cpu {

// Each but the first implies the one before it. All are false on other architectures than x86-64.
struct alignas(4) Features {
  bool is_known = false;
  bool avx2 = false;    // With FMA, BMI1 and BMI2.
  bool avx512 = false;  // F, BW, DQ and VL.
  bool ifma = false;
};

Features features();

}  // namespace k1b::cpu
