// The one place that asks the CPU. A compiler's own test would not do: it gives nothing for a
// vendor that it does not know, such as Hygon or Zhaoxin.
#include "cpu/features.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <atomic>

namespace k1b::cpu {
namespace {

#ifdef __x86_64__
struct Leaf {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;

  // All zeros, if the CPU has no such leaf.
  explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &eax, &ebx, &ecx, &edx); }
};

bool has_all(unsigned found, unsigned wanted) { return (found & wanted) == wanted; }

Features ask() {
  const Leaf basic(1);
  const Leaf extended(7);
  unsigned saved = 0;  // The registers that the system saves when it switches threads.
  if (has_all(basic.ecx, bit_OSXSAVE)) asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  constexpr unsigned kYmm = 0x06;
  constexpr unsigned kZmm = 0xe6;

  Features found = {.is_known = true};
  found.avx2 = has_all(saved, kYmm) && has_all(basic.ecx, bit_AVX | bit_FMA) &&
               has_all(extended.ebx, bit_AVX2 | bit_BMI | bit_BMI2);
  found.avx512 = found.avx2 && has_all(saved, kZmm) &&
                 has_all(extended.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
  found.ifma = found.avx512 && has_all(extended.ebx, bit_AVX512IFMA);
  return found;
}
#else
Features ask() { return {.is_known = true}; }
#endif

// In a virtual machine, asking takes tens of microseconds.
constinit std::atomic<Features> remembered;

}  // namespace

Features features() {
  Features found = remembered.load(std::memory_order_relaxed);
  if (!found.is_known) remembered.store(found = ask(), std::memory_order_relaxed);
  return found;
}

}  // namespace k1b::cpu
