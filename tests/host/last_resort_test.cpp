// A library without libsecp256k1, on a CPU that goes wrong.
#include "lib/context/own_engine.h"
#include "lib/request/packing.h"
#include "tests/support/backend_test.h"
#include "tests/support/hooks.h"

namespace k1b::test {
namespace {

class NoLibsecp256k1 : public testing::Test {
 protected:
  void SetUp() override { bounds_may_break = true; }
  void TearDown() override { hooks = {}; }

  static k1b_config one_thread() {
    k1b_config config = k1batch::config_for(K1B_BACKEND_CPU);
    config.threads = 1;
    return config;
  }

  // This thread's values are wrong from one on, as on a CPU that multiplies wrongly.
  void spoil(int64_t from, int64_t count = INT64_MAX) {
    strike_ = [count](uint8_t* value, size_t size) mutable {
      for (size_t i = 3; i < size; i += 8) value[i] ^= 1;
      if (--count > 0) ++hooks.strike_at;
    };
    hooks = {.strike_at = from, .strike = &strike_};
  }

  // Expects the right answers or none.
  static k1b_status status_of(const Context& context, const Sample& sample) {
    std::vector<Answer> found;
    const k1b_status status =
        judge(context.get(), sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, found);
    EXPECT_TRUE(found == (status == K1B_OK ? sample.answers : std::vector<Answer>(found.size())));
    return status;
  }

  Strike strike_;
};

TEST_F(NoLibsecp256k1, ADamagedRowIsJudgedAgainOrGivesAStatus) {
  const Context context(one_thread());
  for (const size_t count : {1U, 2U, 40U}) {
    const Sample sample = Sample(Check::kRecover, 2).repeated(count);
    const uint64_t faults = context.info().cpu_faults;
    spoil(400, 1);
    EXPECT_EQ(status_of(context, sample), K1B_OK) << count;
    EXPECT_GT(context.info().cpu_faults, faults) << count;
    spoil(400);
    EXPECT_EQ(status_of(context, sample), K1B_ERROR_CPU_FAULT) << count;
    hooks = {};
    EXPECT_EQ(status_of(context, sample), K1B_OK) << count;
  }
}

// The pool's one thread is spoilt by a callback, and this one by itself.
TEST_F(NoLibsecp256k1, SoDoesABatch) {
  const Context context(one_thread());
  static const Strike always = [](uint8_t* value, size_t size) {
    for (size_t i = 3; i < size; i += 8) value[i] ^= 1;
    ++hooks.strike_at;
  };
  const auto spoil_thread = [](void* /*user*/, k1b_status /*status*/) {
    hooks = {.strike_at = 400, .strike = &always};
  };
  const Batch batch(context);
  ASSERT_EQ(k1b_batch_submit(batch.get(), spoil_thread, nullptr), K1B_OK);
  ASSERT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
  spoil_thread(nullptr, K1B_OK);
  const size_t row = add_row(batch, Check::kRecover, Sample(Check::kRecover, 1).rows[0]);
  ASSERT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
  EXPECT_EQ(k1b_batch_wait(batch.get()), K1B_ERROR_CPU_FAULT);
  uint8_t valid = 0;
  EXPECT_EQ(k1b_batch_result(batch.get(), row, &valid, nullptr, nullptr), K1B_ERROR_CPU_FAULT);
}

TEST_F(NoLibsecp256k1, SoDoesOneRow) {
  const auto engine = std::make_unique<OwnEngine>();
  engine->info();
  const Sample sample(Check::kRecover, 1);
  alignas(16) uint8_t packed[kMaxRowSize];
  pack_recover(packed, sample.rows[0].digest.data(), sample.rows[0].signature.data(),
               sample.rows[0].recovery_id, false);
  cpu::Result result = {};
  spoil(400, 1);
  EXPECT_EQ(engine->judge({packed, nullptr, true}, result), K1B_OK);
  EXPECT_EQ(std::to_array(result.address), sample.answers[0].address);
  EXPECT_EQ(engine->info().faults, 1U);
  spoil(400);
  EXPECT_EQ(engine->judge({packed, nullptr, true}, result), K1B_ERROR_CPU_FAULT);
}

TEST_F(NoLibsecp256k1, ADamagedTableIsGivenUpAndABrokenCpuIsRefused) {
  spoil(30, 2'000);
  const Context context(one_thread());
  EXPECT_EQ(context.info().cpu_engine, K1B_ENGINE_SCALAR);
  EXPECT_GT(context.info().cpu_faults, 0U);
  for (const Check kind : kChecks) EXPECT_EQ(status_of(context, Sample(kind, 9)), K1B_OK);

  spoil(30);
  const k1b_config config = one_thread();
  k1b_context* refused = nullptr;
  EXPECT_EQ(k1b_open(&config, &refused), K1B_ERROR_SELF_TEST);
}

}  // namespace
}  // namespace k1b::test
