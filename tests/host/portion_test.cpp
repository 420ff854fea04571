// How a demand is cut into chunks, on a card of any size and under any cap on its memory.
#include "lib/gpu/portion.h"

#include <gtest/gtest.h>

#include "lib/gpu/forecast.h"

namespace k1b::test {
namespace {

using namespace std::chrono_literals;

constexpr size_t kAmpleMemory = size_t{4} << 30;

struct Card {
  Card(uint32_t its_multiprocessors, size_t cap)
      : multiprocessors(its_multiprocessors), layout(cap, multiprocessors) {}

  size_t wave() const { return size_t{multiprocessors} * kMaxBlock; }

  // The chunks of a lone request, each with the rows that it really takes.
  std::vector<Portion> cut(size_t rows) const {
    const bool is_small = rows <= layout.small.rows;
    const Portioner portioner(is_small ? Track::kSmall : Track::kLarge, multiprocessors,
                              is_small ? layout.small : layout.large);
    std::vector<Portion> portions;
    for (Demand demand = {rows, rows}; demand.waiting > 0; demand.waiting -= portions.back().rows) {
      Portion& portion = portions.emplace_back(portioner.next(demand));
      portion.rows = std::min(portion.rows, demand.waiting);
    }
    return portions;
  }

  uint32_t multiprocessors;
  Layout layout;
};

void for_each_card(const std::function<void(const Card&)>& check) {
  for (uint32_t multiprocessors = 20; multiprocessors <= 200; ++multiprocessors) {
    for (size_t cap = K1B_MIN_DEVICE_MEMORY; cap <= kAmpleMemory; cap += cap / 3) {
      check(Card(multiprocessors, cap));
      ASSERT_FALSE(testing::Test::HasFailure()) << multiprocessors << " under " << cap;
    }
  }
}

TEST(Portions, StartAtHalfAWaveAndFillWholeOnes) {
  for (uint32_t multiprocessors = 20; multiprocessors <= 200; ++multiprocessors) {
    const Card card(multiprocessors, kAmpleMemory);
    const size_t wave = card.wave();
    std::vector<size_t> rows;
    for (const Portion& portion : card.cut(4 * wave)) rows.push_back(portion.rows);
    ASSERT_EQ(rows, (std::vector{wave / 2, wave / 2, wave, wave, wave}));
  }
}

TEST(Portions, ACapBoundsAChunkAndNeverCutsItFiner) {
  for_each_card([](const Card& card) {
    const size_t most = card.layout.large.rows;
    for (const size_t rows : {card.layout.small.rows + 1, card.wave() + 1, size_t{65536}}) {
      const std::vector<Portion> portions = card.cut(rows);
      for (const Portion& portion : portions) {
        EXPECT_LE(portion.rows, most);
        if (&portion == &portions.back()) break;
        EXPECT_GE(portion.rows, std::min(most, card.wave() / 2));
      }
    }
    EXPECT_EQ(card.cut(card.layout.small.rows).size(), 1U);
  });
}

TEST(Portions, TheKernelsFollowTheRowsThatEachMultiprocessorHasAtOnce) {
  for_each_card([](const Card& card) {
    const size_t room = card.layout.large.rows * card.layout.large.count;
    for (const size_t rows :
         {size_t{1}, card.wave() / 4, card.wave() / 2, card.wave(), 9 * card.wave()}) {
      const size_t depth = (std::min(rows, room) - 1) / card.multiprocessors + 1;
      const Kernels quick = depth <= 32 ? Kernels::kPaired : Kernels::kSpread;
      for (const Portion& portion : card.cut(rows)) {
        EXPECT_EQ(portion.kernels, depth <= 88 ? quick : Kernels::kThroughput) << rows;
      }
    }
  });
}

TEST(Portions, NoThreadSpinsWhileTheGpuHasRowsToSpare) {
  for_each_card([](const Card& card) {
    const size_t room = card.layout.large.rows * card.layout.large.count;
    EXPECT_TRUE(card.cut(4 * card.wave()).back().is_awaited);
    EXPECT_EQ(card.cut(9 * card.wave()).front().is_awaited, room <= 4 * card.wave());
  });
}

// Chunks take `trip`, and a nap lasts 55 us longer than it was meant to. Returns the last nap.
Clock::duration settle(Forecast& forecast, Clock::duration trip, int chunks) {
  const auto nap = [&] { return forecast.nap() > 0us ? forecast.nap() + 55us : 0us; };
  for (int i = 0; i < chunks; ++i)
    forecast.record(nap() < trip ? std::optional(trip) : std::nullopt);
  return nap();
}

TEST(Forecasts, ANapTakesMostOfATripAndNeverAllOfIt) {
  for (const Clock::duration trip : {80us, 230us, 900us}) {
    Forecast forecast;
    for (int i = 0; i < 20; ++i) EXPECT_LT(settle(forecast, trip, 1), trip);
    EXPECT_GT(settle(forecast, trip, 1), trip * 3 / 4);
  }
}

TEST(Forecasts, ASlowSpellIsSoonForgotten) {
  Forecast forecast;
  EXPECT_LT(settle(forecast, 20ms, 1000), 1ms);
  EXPECT_LT(settle(forecast, 230us, 2), 230us);
}

}  // namespace
}  // namespace k1b::test
