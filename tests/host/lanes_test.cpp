// The CPU's engines: groups of every shape, rare rows, and flipped bits.
#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"
#include "tests/support/backend_test.h"
#include "tests/support/hooks.h"
#include "tests/support/ifma_twin.h"
#include "tests/support/stand_in.h"

namespace k1b::test {
namespace {

class Lanes : public BackendTest {
 protected:
  // With one thread, which is the one that the hooks reach.
  static Context open() {
    const TwinOffered twin;
    k1b_config config = config_of(GetParam());
    config.threads = 1;
    return Context(config);
  }

  void TearDown() override {
    hooks = {};
    bounds_may_break = false;
    BackendTest::TearDown();
  }
};
INSTANTIATE_TEST_SUITE_P(On, Lanes, testing::Values(kOnScalar, kOnAvx2, kOnIfma), backend_name);

TEST_P(Lanes, AnyMixOfConstructedRowsSharesGroups) {
  vectors::Random random(1);
  std::vector<std::tuple<Check, Row, Answer>> cases;
  for (const vectors::Family& family : vectors::families()) {
    for (const Row& row : {family.make(random), vectors::signed_row(family.kind, random)}) {
      cases.emplace_back(family.kind, row, vectors::ask_libsecp256k1(family.kind, row));
    }
  }
  const Context context = open();
  const Batch batch(context);
  for (size_t count = 2; count < 600; count += 1 + count / 4) {
    ASSERT_EQ(k1b_batch_clear(batch.get()), K1B_OK);
    std::vector<const Answer*> expected;
    while (expected.size() < count) {
      const auto& [kind, row, answer] = cases[random.below(cases.size())];
      add_row(batch, kind, row);
      expected.push_back(&answer);
    }
    ASSERT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
    ASSERT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
    for (size_t i = 0; i < count; ++i)
      ASSERT_TRUE(answer_of(batch, i) == *expected[i]) << i << " of " << count;
  }
  EXPECT_EQ(context.info().cpu_detour_rows > 0, GetParam() != kOnScalar);
  EXPECT_EQ(context.info().cpu_faults, 0U);
}

TEST_P(Lanes, ARowWithAFlippedBitGoesToLibsecp256k1AndIsCounted) {
  bounds_may_break = true;
  vectors::Random random(2);
  const Context context = open();
  const Strike strike = [&](uint8_t* value, size_t size) {
    value[random.below(size / 8) * 8 + 2 + random.below(3)] ^= 1;
  };
  for (size_t round = 0; round < 8; ++round) {
    const Check kind = kChecks.at(round % 4);
    const Sample sample = Sample(kind, 2).repeated(round < 4 ? 8 : 1);
    hooks = {};
    ASSERT_TRUE(answers_to(context, kind, sample.rows) == sample.answers);
    const auto live_values = static_cast<size_t>(hooks.live_values);
    size_t harmful = 0;
    size_t caught = 0;
    for (int i = 0; i < 30; ++i) {
      const auto when = static_cast<int64_t>(random.below(live_values));
      const vectors::Random before = random;
      hooks = {.strike_at = when, .strike = &strike, .self_checks = false};
      if (answers_to(context, kind, sample.rows) == sample.answers) continue;
      ++harmful;
      random = before;
      const uint64_t faults = context.info().cpu_faults;
      hooks = {.strike_at = when, .strike = &strike};
      if (answers_to(context, kind, sample.rows) == sample.answers &&
          context.info().cpu_faults > faults)
        ++caught;
    }
    EXPECT_GT(harmful, round < 4 ? 15U : 5U) << round;
    EXPECT_GE(10 * caught, 8 * harmful) << round;
  }
}

// Any wrong quotient gives some point of the curve, so only its own check can see it.
TEST_P(Lanes, AWrongQuotientIsCaught) {
  const Context context = open();
  const Sample sample = Sample(Check::kRecover, 2).repeated(8);
  const Strike strike = [](uint8_t* value, size_t /*size*/) { value[0] ^= 1; };
  hooks = {
      .strike_at = 0, .strike = &strike, .self_checks = false};  // The product of the divisors.
  EXPECT_FALSE(answers_to(context, sample.kind, sample.rows) == sample.answers);
  hooks = {.strike_at = 0, .strike = &strike};
  EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
  EXPECT_EQ(context.info().cpu_faults, 1U);
}

TEST_P(Lanes, AnEngineThatFailsItsTestIsNotUsed) {
  bounds_may_break = true;
  const Strike strike = [](uint8_t* value, size_t /*size*/) { value[3] ^= 1; };
  hooks = {.strike_at = 30,
           .strike = &strike};  // Among the doublings that the whole table is from.
  const Context context = open();
  EXPECT_EQ(context.info().cpu_engine, K1B_ENGINE_LIBSECP256K1);
  EXPECT_GT(context.info().cpu_faults, 0U);
  const Sample sample(Check::kEcdsa, 9);
  EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
}

TEST_P(Lanes, AutoUsesThemAfterAGpuFault) {
  reset_stand_in();
  const TwinOffered twin;
  k1b_config config = config_of(GetParam());
  config.backend = K1B_BACKEND_AUTO;
  config.threads = 1;
  config.gpu_min_rows = 1;
  const Context context(config);
  const Sample sample(Check::kRecover, 9);
  stand_in().fail(Fault::kError, 0);
  hooks = {};
  EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
  EXPECT_EQ(context.info().device_faults, 1U);
  EXPECT_GT(hooks.live_values, 1000);
}

}  // namespace
}  // namespace k1b::test
