// k1batch_bitcoin.hpp, in a node whose scripts are SmallScripts.
#include "tests/support/backend_test.h"
#include "tests/support/small_script.h"

namespace k1b::test {
namespace {

using k1batch::Checker;

class Glue : public BackendTest {};
INSTANTIATE_TEST_SUITE_P(On, Glue, testing::Values(kOnScalar), backend_name);

TEST_P(Glue, AGuessHoldsOnlyIfItLedTheScriptTheTrueWay) {
  vectors::Random random(1);
  size_t held = 0;
  for (int i = 0; i < 600; ++i) {
    const uint8_t flags = random.pick<uint8_t>(
        {0, SmallScript::kCached, SmallScript::kCached | SmallScript::kRefused});
    Bytes code = {random.pick<uint8_t>({0, 1, 1, 3})};
    while (code.size() < 9)
      code.push_back(static_cast<uint8_t>(random.below(code.size() < 3 ? 4 : 2)));
    for (uint8_t& each : std::span(code).subspan(3))
      each |= static_cast<uint8_t>(random.below(256) & flags);
    const SmallScript script(code);
    std::vector<bool> guessed;
    const bool holds = holds_alone(context(), script, guessed);
    ASSERT_TRUE(!holds || guessed == script.run()) << client::to_hex(code);
    ASSERT_EQ(script.run(Checker::one_by_one()), script.run()) << client::to_hex(code);
    held += holds ? 1 : 0;
  }
  EXPECT_GT(held, 100U);
}

TEST_P(Glue, AMultisigHoldsWhicheverSignaturesAreCached) {
  for (const Bytes& signers : {Bytes{0, 1}, Bytes{0, 2}, Bytes{1, 2}, Bytes{0, 1, 2}}) {
    for (unsigned cached = 0; cached < 1U << signers.size(); ++cached) {
      Bytes code = {1, 3, static_cast<uint8_t>(signers.size()), 0, 1, 2};
      for (size_t i = 0; i < signers.size(); ++i)
        code.push_back(static_cast<uint8_t>(signers[i] + (cached >> i & 1) * SmallScript::kCached));
      const uint64_t before = context().info().cpu_rows;
      std::vector<bool> guessed;
      EXPECT_TRUE(holds_alone(context(), SmallScript(code), guessed) && guessed.at(0));
      if (signers[1] == 1 && cached + 1 == 1U << signers.size()) {
        EXPECT_EQ(context().info().cpu_rows, before) << "the node would have checked nothing";
      }
    }
  }
}

TEST(OneByOne, AStatusIsNoAnswer) {
  const Bytes zeros(32);
  EXPECT_EQ(Checker::one_by_one().ecdsa(zeros, {}, {}), false);
  EXPECT_EQ(Checker::one_by_one().ecdsa(Bytes(31), {}, {}), std::nullopt);
  EXPECT_EQ(Checker::one_by_one().schnorr(zeros, Bytes(64), zeros), false);
  EXPECT_EQ(Checker::one_by_one().schnorr(zeros, zeros, zeros), std::nullopt);
  EXPECT_EQ(Checker().schnorr(zeros, Bytes(64), zeros), std::nullopt);
}

// As Bitcoin Core's CScriptCheck. Its error is its number.
struct NodeInput {
  size_t number;
  Bytes code;
  size_t* own_runs;
  size_t script_size = 0;
  k1batch::Deferral<NodeInput> deferral = {};

  std::optional<size_t> operator()() {
    const auto run = [&](const Checker& checker) {
      return SmallScript(code).run(checker) == std::vector{true};
    };
    if (deferral.passes(*this, false, script_size, run)) return {};
    ++*own_runs;
    return run({}) ? std::nullopt : std::optional(number);
  }
};

struct NodeControl {
  void Add(std::vector<NodeInput>&& inputs) {
    for (NodeInput& input : inputs) {
      if (!error) error = input();
    }
  }
  std::optional<size_t> Complete() { return std::exchange(error, {}); }

  std::optional<size_t> error;
};

TEST_P(Glue, ABadInputAnywhereIsRejectedByTheNodesOwnCode) {
  constexpr size_t kInputs = 520;  // The last few fill no chunk.
  for (const Context* maybe : {&context(), static_cast<const Context*>(nullptr)}) {
    for (const size_t bad : {size_t{0}, kInputs - 1, kInputs}) {
      k1batch::DeferringControl<NodeInput, NodeControl> control(maybe);
      size_t own_runs = 0;
      for (size_t i = 0; i < kInputs; ++i) {
        // Most are cached, to save time.
        const uint8_t signature = i == bad ? 1 : i % 50 == 0 ? 0 : SmallScript::kCached;
        control.Add({{i, {0, 0, signature}, &own_runs}}, 0);
      }
      EXPECT_EQ(control.Complete().value_or(kInputs), bad);
      EXPECT_EQ(own_runs == 0, bad == kInputs);
      EXPECT_TRUE(bad < kInputs || control.counts().held == (maybe != nullptr ? kInputs : 0));
    }
  }
}

TEST_P(Glue, ALongScriptOrALargeTransactionIsLeftToTheNode) {
  k1batch::DeferringControl<NodeInput, NodeControl> control(&context());
  size_t own_runs = 0;
  control.Add({{0, {0, 0, 0}, &own_runs, K1B_MAX_GUESSED_SCRIPT}}, 0);
  control.Add({{1, {0, 0, 0}, &own_runs, K1B_MAX_GUESSED_SCRIPT + 1}}, 0);
  control.Add({{2, {0, 0, 0}, &own_runs}}, 100'000);
  EXPECT_EQ(control.Complete(), std::nullopt);
  EXPECT_EQ(own_runs, 2U);
  EXPECT_EQ(control.counts().held, 1U);
}

}  // namespace
}  // namespace k1b::test
