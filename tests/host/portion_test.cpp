// How a demand is cut into chunks, on a card of any size.
#include "lib/gpu/portion.h"

#include <gtest/gtest.h>

namespace k1b::test {
namespace {

constexpr uint32_t kMultiprocessors = 100;
constexpr size_t kWave = size_t{kMultiprocessors} * kMaxBlock;

// The chunks of large requests with so many rows in all, each with the rows that it really takes.
std::vector<Portion> cut(size_t rows, size_t requests = 1) {
  const Layout layout(size_t{1} << 30, kMultiprocessors);
  const Portioner portioner(Track::kLarge, layout, kMultiprocessors);
  std::vector<Portion> portions;
  for (Demand demand = {requests, rows, rows}; demand.waiting > 0;
       demand.waiting -= portions.back().rows) {
    Portion& portion = portions.emplace_back(portioner.next(demand));
    portion.rows = std::min({portion.rows, layout.large.rows, demand.waiting});
  }
  return portions;
}

TEST(Portions, StartSmallAndFillWholeWaves) {
  std::vector<size_t> rows;
  for (const Portion& portion : cut(4 * kWave)) {
    rows.push_back(portion.rows);
    EXPECT_EQ(portion.kernels, Kernels::kThroughput);
    EXPECT_FALSE(portion.goes_first);
  }
  EXPECT_EQ(rows, (std::vector{kWave / 2, kWave / 2, kWave, kWave, kWave}));
}

TEST(Portions, AnOverhangFollowsTheWavesOnQuickKernels) {
  for (size_t waves = 1; waves <= 4; ++waves) {
    for (const auto& [more, kernels] :
         {std::pair{size_t{1}, Kernels::kPaired}, std::pair{kWave / 2, Kernels::kSpread}}) {
      const std::vector<Portion> portions = cut(waves * kWave + more);
      EXPECT_EQ(portions.back().rows, more);
      for (size_t i = 0; i < portions.size(); ++i) {
        EXPECT_EQ(portions[i].kernels, i + 1 == portions.size() ? kernels : Kernels::kThroughput);
        EXPECT_EQ(portions[i].goes_first, i + 2 == portions.size());
      }
    }
  }
}

TEST(Portions, RequestsThatShareTheGpuKeepToTheThroughputKernels) {
  for (const Portion& portion : cut(4 * kWave + 1, 2)) {
    EXPECT_EQ(portion.kernels, Kernels::kThroughput);
    EXPECT_FALSE(portion.goes_first);
  }
}

TEST(Portions, ALongRequestNeitherSpinsNorHoldsBack) {
  for (const Portion& portion : cut(60 * kWave + 1)) {
    EXPECT_EQ(portion.kernels, Kernels::kThroughput);
    EXPECT_FALSE(portion.is_soon_over || portion.goes_first);
  }
}

}  // namespace
}  // namespace k1b::test
