// Rows built to reach the faults that libraries of this kind have shipped, and this one's own rare
// paths. All their arithmetic is OpenSSL's.
#pragma once

#include "programs/generator/oracles.h"
#include "programs/generator/random.h"

namespace k1b::vectors {

// What a family's rows are meant to be, with high S accepted. The tests hold the families to it, so
// that one cannot quietly stop reaching its target.
enum class Intent { kValid, kInvalid, kEither };

struct Family {
  Check kind;
  const char* name;
  Intent intent;
  Row (*make)(Random&);
};

const std::vector<Family>& families();

struct Case {
  const Family* family;
  Row row;
};

// Takes from the families of a kind in turn.
std::vector<Case> constructed_cases(Check kind, uint64_t seed, size_t count);

// Invalid rows of ECDSA or tweaks, in which a y^2 misses x^3 + 7 by 2^k and by -2^k, for every k.
std::vector<Row> near_misses(Check kind, Random& random);

// A multiplier of G for which the hasty ladder loses a carry. It is only what makes the benchmark's
// slowest rows slow, and no test needs it to. After a change to the ladder's arithmetic,
// k1batch-find-lost-carry finds another.
constexpr int64_t kLosesACarry = 0xf54f84c2e;

// An ECDSA row that has its ladder repeated, and then needs the square root.
Row slowest_row(Random& random);

// An ECDSA row that both kinds of vector engine leave to the scalar one, which then needs the root.
Row slowest_row_on_cpu(Random& random);

}  // namespace k1b::vectors
