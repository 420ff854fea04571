// The CPU's engines. They start no thread, allocate nothing and make no system call: their caller
// provides all memory. Only plain bytes cross this interface, since each instruction set has its
// own copy of math/'s types.
//
//   scalar/   One row at a time, on any CPU. It judges every row.
//   spread/   One row across the lanes of IFMA's vectors.
//   lanes/    One row to each lane, with AVX2 or IFMA.
#pragma once

#include <cstddef>
#include <cstdint>

namespace k1b::cpu {

// The rows of a pass share their two inversions.
constexpr size_t kPassRows = 256;
constexpr size_t kRowSize = 176;

// Multiples of the generator: see math/curve/generator.h.
struct Table {
  struct alignas(64) Entry {
    uint8_t bytes[64];
  };

  static constexpr uint32_t kMinBits = 10;
  static constexpr uint32_t kMaxBits = 13;

  // The width of window to use where this one is best. One more bit doubles the time of building,
  // and the tests' host build opens thousands of contexts.
  static constexpr uint32_t usual([[maybe_unused]] uint32_t bits) {
#ifdef K1B_TEST_HOOKS
    return kMinBits;
#else
    return bits;
#endif
  }

  static constexpr size_t entries_for(uint32_t bits) {
    return (size_t{255 / bits} << (bits - 1)) + (size_t{1} << 255 % bits);
  }

  Entry* entries;
  uint32_t bits;
};

enum class Finding : uint8_t {
  kValid,
  kInvalid,
  kRare,     // This engine does not cover the row, so it has no verdict.
  kDamaged,  // It failed a self-check, and has none either.
};

// Only a valid recovery has the last two.
struct Result {
  Finding finding;
  uint8_t key[64];  // x, then y.
  uint8_t address[20];
};

// A row that is judged by itself.
struct LoneRow {
  const uint8_t* packed;        // As in math/checks/rows.h, with an offset of 0.
  const uint8_t* long_message;  // If it has one.
  bool wants_address;
};

// Working memory. It needs no initial value.
template <size_t Size>
struct alignas(64) Scratch {
  uint8_t bytes[Size];
};
using SpreadScratch = Scratch<49 << 10>;

// One thread's rows, results and working memory.
struct Pass {
  alignas(64) uint8_t rows[kPassRows][kRowSize];
  const uint8_t* long_messages[kPassRows];
  Result results[kPassRows];
  union {
    Scratch<172 << 10> scratch;
    SpreadScratch spread_scratch;
  };
};

struct Engine {
  size_t lanes;
  size_t fewest_rows;  // Fewer than these are not worth a vector.
  uint32_t table_bits;

  // Writes the results of the first `count` rows. Without `addresses` it leaves those out. With
  // AVX2 it needs the default floating-point environment: rounding to nearest, and no traps.
  void (*judge)(const Table& table, Pass& pass, size_t count, bool addresses);
};

// It leaves no row as rare.
struct ScalarEngine : Engine {
  void (*build_table)(const Table& table);

  // This one also takes a table whose entries are null, and then needs twice as long.
  void (*judge_alone)(const Table& table, const LoneRow& row, Result& result);
};

using SpreadEngine = void(const Table& table, const LoneRow& row, Result& result,
                          SpreadScratch& scratch);

// The quickest that this CPU can run.
const ScalarEngine& scalar_engine();

// Each is null unless this CPU and its system can run it.
const ScalarEngine* mulx_engine();
const Engine* avx2_engine();
const Engine* ifma_engine();
SpreadEngine* spread_engine();

}  // namespace k1b::cpu
