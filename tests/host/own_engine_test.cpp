// The engine of the one-row calls, in each stage of setting itself up, and when it goes wrong.
#include "lib/context/own_engine.h"

#include <future>

#include "lib/request/packing.h"
#include "math/curve/digits.h"
#include "programs/generator/constructed.h"
#include "tests/support/backend_test.h"
#include "tests/support/hooks.h"
#include "tests/support/host_memory.h"
#include "tests/support/ifma_twin.h"

namespace k1b::test {
namespace {

// The parameter is whether the CPU has IFMA.
class Own : public testing::TestWithParam<bool> {
 protected:
  void TearDown() override {
    hooks = {};
    bounds_may_break = false;
  }

  bool recovers_rightly(const Row& row, const Answer& answer) {
    alignas(16) uint8_t packed[kMaxRowSize];
    pack_recover(packed, row.digest.data(), row.signature.data(), row.recovery_id, false);
    cpu::Result result = {};
    Answer found;
    if (engine_->judge({packed, nullptr, true}, result) != K1B_OK) return false;
    deliver(result, {&found.valid, {&found.key, 0}, {&found.address, 0}}, 0);
    return found == answer;
  }

  void expect_right_answers() {
    for (const vectors::Case& each : vectors::constructed_cases(Check::kRecover, 1, 60)) {
      EXPECT_TRUE(recovers_rightly(each.row, vectors::ask_libsecp256k1(Check::kRecover, each.row)))
          << each.family->name;
    }
  }

  static k1b_engine best() { return GetParam() ? K1B_ENGINE_IFMA : K1B_ENGINE_SCALAR; }

  // Starts the first call, and holds it in the middle of the table until `meanwhile` has run.
  void while_the_table_is_built(const std::function<void()>& meanwhile) {
    std::promise<void> held;
    std::promise<void> released;
    auto first = std::async(std::launch::async, [&] {
      const Strike hold = [&](uint8_t* /*value*/, size_t /*size*/) {
        held.set_value();
        released.get_future().wait();
      };
      hooks = {.strike_at = 20'000, .strike = &hold};
      return engine_->info();
    });
    held.get_future().wait();
    meanwhile();
    released.set_value();
    EXPECT_EQ(first.get().engine, best());
  }

  const TwinOffered twin_{GetParam()};
  const std::unique_ptr<OwnEngine> engine_ = std::make_unique<OwnEngine>();
  const Sample sample_{Check::kRecover, 1};
};
INSTANTIATE_TEST_SUITE_P(On, Own, testing::Bool(),
                         [](const auto& each) { return each.param ? "ifma" : "scalar"; });

TEST_P(Own, TheFirstCallAllocatesNothing) {
  fail_allocation(0);
  const bool right = recovers_rightly(sample_.rows[0], sample_.answers[0]);
  const bool spared = allocation_failure_is_armed();
  fail_allocation(-1);
  EXPECT_TRUE(right && spared);
  EXPECT_EQ(engine_->info().engine, best());
}

TEST_P(Own, NoCallWaitsForTheTable) {
  while_the_table_is_built([&] { expect_right_answers(); });
  expect_right_answers();
  EXPECT_EQ(engine_->info().faults, 0U);
}

TEST_P(Own, AChildThatIsForkedMeanwhileBuildsItsOwn) {
  const auto work_of_a_row = [&] {
    hooks = {};
    EXPECT_TRUE(recovers_rightly(sample_.rows[0], sample_.answers[0]));
    return hooks.live_values;
  };
  while_the_table_is_built([&] {
    engine_->info();
    const int64_t without_table = work_of_a_row();
    expect_in_child([&] {
      EXPECT_EQ(engine_->info().engine, best());
      EXPECT_LT(work_of_a_row(), without_table * 3 / 4);
    });
  });
}

TEST_P(Own, AFaultAnywhereInTheSelfTestLeavesTheRowsToLibsecp256k1) {
  bounds_may_break = true;
  hooks = {};
  engine_->info();
  const int64_t live_values = hooks.live_values;
  // From then on every value is wrong, as on a CPU that multiplies wrongly.
  const Strike strike = [](uint8_t* value, size_t size) {
    for (size_t i = 3; i < size; i += 8) value[i] ^= 1;
    ++hooks.strike_at;
  };
  for (const int64_t from : {int64_t{30}, live_values - 40'000, live_values - 100}) {
    std::construct_at(engine_.get());
    hooks = {.strike_at = from, .strike = &strike};
    EXPECT_EQ(engine_->info().engine, K1B_ENGINE_LIBSECP256K1) << from;
    EXPECT_EQ(engine_->info().faults, 1U);
    EXPECT_TRUE(recovers_rightly(sample_.rows[0], sample_.answers[0]));
  }
}

TEST_P(Own, ADamagedRowGoesToLibsecp256k1AndIsCounted) {
  engine_->info();
  const Strike strike = [](uint8_t* value, size_t /*size*/) { value[1] ^= 1; };
  hooks = {};
  ASSERT_TRUE(recovers_rightly(sample_.rows[0], sample_.answers[0]));
  hooks = {.strike_at = hooks.live_values - 8, .strike = &strike};
  EXPECT_TRUE(recovers_rightly(sample_.rows[0], sample_.answers[0]));
  EXPECT_EQ(engine_->info().faults, 1U);
  EXPECT_EQ(engine_->info().engine, best());
}

// It would give some other point of the curve.
TEST_P(Own, ADigitWithAFlippedSignIsCaught) {
  engine_->info();
  const Strike strike = [](uint8_t* value, size_t size) {
    if (size == 1) *value ^= 1 << Digit::kNegativeBit;
    if (size == 4) value[2] ^= 1;  // A term of the spread engine.
    ++hooks.strike_at;
  };
  hooks = {.strike_at = 0, .strike = &strike};
  EXPECT_TRUE(recovers_rightly(sample_.rows[0], sample_.answers[0]));
  EXPECT_EQ(engine_->info().faults, 1U);
}

class Spread : public testing::Test {
 protected:
  void SetUp() override { cpu::scalar_engine().build_table(table_); }

  cpu::Finding finding_of(const Row& row) {
    alignas(16) uint8_t packed[kMaxRowSize];
    pack_recover(packed, row.digest.data(), row.signature.data(), row.recovery_id, false);
    cpu::Result result = {};
    cpu::spread_engine()(table_, {packed, nullptr, false}, result, *scratch_);
    return result.finding;
  }

  const TwinOffered twin_;
  std::vector<cpu::Table::Entry> entries_{cpu::Table::entries_for(cpu::Table::kMinBits)};
  const cpu::Table table_ = {entries_.data(), cpu::Table::kMinBits};
  const std::unique_ptr<cpu::SpreadScratch> scratch_ = std::make_unique<cpu::SpreadScratch>();
};

// The scalar engine would hide one that left it every row.
TEST_F(Spread, ItLeavesOnlyTheRowsThatLoseACarry) {
  for (const vectors::Case& each : vectors::constructed_cases(Check::kRecover, 1, 100)) {
    const std::string_view family = each.family->name;
    EXPECT_TRUE(family != "ordinary" || finding_of(each.row) == cpu::Finding::kValid);
    EXPECT_TRUE(family != "chain loses a carry" || finding_of(each.row) == cpu::Finding::kRare);
  }
}

}  // namespace
}  // namespace k1b::test
