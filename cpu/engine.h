// The CPU engine: math/ with one row to a vector lane. It judges a pass of rows at a time, in
// memory that its caller provides. Only plain bytes cross this interface, since each instruction
// set has its own copy of math/'s types.
#pragma once

#include <cstddef>
#include <cstdint>

namespace k1b::cpu {

// The rows of a pass share their two inversions.
constexpr size_t kPassRows = 256;
constexpr size_t kRowSize = 176;

// The width of the generator's windows, for an engine with so many lanes. One more bit doubles the
// time of opening. The tests' host build opens thousands of contexts.
constexpr uint32_t table_bits([[maybe_unused]] size_t lanes) {
#ifdef K1B_TEST_HOOKS
  return 10;
#else
  return lanes < 8 ? 12 : 13;
#endif
}

// A narrower table leaves the rest untouched.
struct alignas(64) Table {
  uint8_t bytes[(19 * 4096 + 256) * 64];
};

enum class Finding : uint8_t {
  kValid,
  kInvalid,
  kRare,     // The lanes do not cover this row, so it has no verdict.
  kDamaged,  // It failed a self-check, and has none either.
};

// Only a valid recovery has the last two.
struct Result {
  Finding finding;
  uint8_t key[64];  // x, then y.
  uint8_t address[20];
};

// One thread's rows, results and working memory. It needs no initial value.
struct Pass {
  alignas(64) uint8_t rows[kPassRows][kRowSize];  // As in math/checks/rows.h, with offsets of 0.
  const uint8_t* long_messages[kPassRows];        // For the rows that have one.
  Result results[kPassRows];
  alignas(64) uint8_t scratch[160 << 10];
};

// Both functions need the default floating-point environment: rounding to nearest, and no traps.
struct Engine {
  size_t lanes;
  void (*build_table)(Table& table, Pass& pass);

  // Writes the results of the first `count` rows. Without `addresses` it leaves those out.
  void (*judge)(const Table& table, Pass& pass, size_t count, bool addresses);
};

// Each is null unless this CPU and its system can run it.
const Engine* ifma_engine();
const Engine* avx2_engine();

}  // namespace k1b::cpu
