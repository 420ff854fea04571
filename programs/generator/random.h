// Seeded values, uniform or biased to the edges where arithmetic goes wrong.
#pragma once

#include <random>

#include "programs/generator/numbers.h"

namespace k1b::vectors {

// A seed gives the same values everywhere, as long as no expression draws twice in an order that
// C++ leaves open.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  size_t below(size_t bound) { return engine_() % bound; }
  int between(int low, int high) {
    return low + static_cast<int>(below(static_cast<size_t>(high - low) + 1));
  }
  uint64_t word() { return engine_(); }
  bool coin() { return below(2) == 0; }
  void fill(std::span<uint8_t> bytes);

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Uniform below 2^count.
  Int bits(int count);

  // Uniform in [1, n).
  Int scalar() { return bits(320) % (n() - 1) + 1; }

  // Words that are mostly 0, all ones, or close to those or to 2^31.
  Int edge_words(int count = 8);

  // Any 256 bits: edge words, or close to 0, p, n, 2^255 or 2^256.
  Int edge_value();

  // In [1, n): close to a fraction of n, a power of two, a multiple of lambda or a corner of the
  // GLV split, or slow to invert.
  Int edge_scalar();

  // Not infinity: a small multiple of G or lambda*G, or with an edge value for x or y.
  Point edge_point();

  // The first point at or above x.
  Point point_from(Int x);

  // A point whose y is so small that y + p fits in 256 bits.
  Point point_with_small_y();

 private:
  std::mt19937_64 engine_;
};

}  // namespace k1b::vectors
