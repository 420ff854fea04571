// Batches that wait for the pool's threads.
#include <deque>
#include <future>

#include "programs/generator/constructed.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

// A context whose one worker stays in a callback until it is released.
class Waiting : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped()) return;
    k1b_config config = config_of(GetParam());
    config.threads = 1;
    held.emplace(config);
    const auto hold = [](void* user, k1b_status /*status*/) {
      auto& test = *static_cast<Waiting*>(user);
      test.holding_.set_value();
      test.released_.get_future().wait();
    };
    ASSERT_EQ(k1b_batch_submit(batches.emplace_back(*held).get(), hold, this), K1B_OK);
    holding_.get_future().wait();
  }

  void release() { released_.set_value(); }

  // Submits the rows, with a callback that notes the order in which batches end.
  const Batch& send(Check kind, std::span<const Row> rows) {
    const Batch& batch = batches.emplace_back(*held);
    for (const Row& row : rows) add_row(batch, kind, row);
    const auto done = [](void* user, k1b_status /*status*/) {
      auto& ending = *static_cast<Ending*>(user);
      ending.place = ending.count->fetch_add(1);
      ending.count->notify_all();
    };
    EXPECT_EQ(k1b_batch_submit(batch.get(), done, &endings.emplace_back(Ending{&ended_})), K1B_OK);
    return batch;
  }

  // Leaves all the work to the worker.
  void await_callbacks() {
    for (size_t seen = 0; (seen = ended_) < endings.size();) ended_.wait(seen);
    for (const Batch& batch : batches) EXPECT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
  }

  struct Ending {
    std::atomic<size_t>* count;
    size_t place = 0;
  };

 private:
  std::promise<void> holding_, released_;
  std::atomic<size_t> ended_ = 0;

 public:
  std::deque<Ending> endings;
  std::optional<Context> held;
  std::deque<Batch> batches;
};
INSTANTIATE_TEST_SUITE_P(On, Waiting, testing::Values(K1B_BACKEND_REFERENCE, kOnAvx2),
                         backend_name);

TEST_P(Waiting, AWaitNeedsNoWorker) {
  const Sample sample = Sample(Check::kRecover, 5).repeated(300);
  const Batch batch(*held);
  for (const Row& row : sample.rows) add_row(batch, sample.kind, row);
  EXPECT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
  auto status = std::async(std::launch::async, k1b_batch_wait, batch.get());
  EXPECT_EQ(status.wait_for(std::chrono::seconds(60)), std::future_status::ready);
  release();
  EXPECT_EQ(status.get(), K1B_OK);
  for (size_t i = 0; i < sample.rows.size(); ++i)
    ASSERT_TRUE(answer_of(batch, i) == sample.answers[i]);
}

// Only the lanes count a rare row, and a row that is alone never reaches them.
TEST_P(Waiting, OneRowBatchesShareVectors) {
  vectors::Random random(1);
  const Row rare = vectors::slowest_row(random);
  std::vector<std::pair<const Batch*, Answer>> expected;
  for (size_t i = 0; i < 12; ++i) {
    const Sample sample(kChecks.at(i % 4), 3, i);
    expected.emplace_back(&send(sample.kind, {&sample.rows[i % 3], 1}), sample.answers[i % 3]);
    expected.emplace_back(&send(Check::kEcdsa, {&rare, 1}), Answer{});
  }
  release();
  await_callbacks();
  for (const auto& [batch, answer] : expected) EXPECT_TRUE(answer_of(*batch, 0) == answer);
  EXPECT_EQ(held->info().cpu_detour_rows, GetParam() == K1B_BACKEND_REFERENCE ? 0U : 12U);
}

TEST_P(Waiting, SmallBatchesPassALargeOne) {
  const Sample sample = Sample(Check::kTweak, 3).repeated(1000);
  constexpr size_t kLarge = 20;
  for (size_t i = 0; i < 100; ++i)
    send(sample.kind, std::span(sample.rows).first(i == kLarge ? 1000 : 1));
  release();
  await_callbacks();
  EXPECT_EQ(endings[kLarge].place, endings.size() - 1);
}

}  // namespace
}  // namespace k1b::test
