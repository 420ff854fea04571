// Requests that share chunks: merging, overtaking, faults, and AUTO's view of a crowd.
#include <deque>
#include <future>

#include "lib/ethereum/transaction_rows.h"
#include "lib/gpu/layout.h"
#include "lib/gpu/staging.h"
#include "lib/request/backlog.h"
#include "lib/request/columns.h"
#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"
#include "tests/support/stand_in_test.h"

namespace k1b::test {
namespace {

using namespace std::chrono_literals;

// The copies and launches of a small chunk with recoveries in it.
constexpr int64_t kWorkCalls = 5;

size_t small_slots() { return Layout(K1B_MIN_DEVICE_MEMORY, 1).small.count; }

// One batch of a few rows, and what its callback saw.
struct Errand {
  Errand(const Context& context, size_t seed)
      : sample(kChecks.at(seed % 4), 1 + seed % 3, seed), batch(context) {
    for (const Row& row : sample.rows) add_row(batch, sample.kind, row);
    const auto done = [](void* user, k1b_status status) {
      static_cast<Errand*>(user)->statuses.push_back(status);
    };
    EXPECT_EQ(k1b_batch_submit(batch.get(), done, this), K1B_OK);
  }

  // Expects one callback, and the right answers or none.
  k1b_status end() const {
    const k1b_status status = k1b_batch_wait(batch.get());
    EXPECT_EQ(statuses, std::vector{status});
    uint8_t valid = 0;
    EXPECT_EQ(k1b_batch_result(batch.get(), 0, &valid, nullptr, nullptr), status);
    for (size_t i = 0; status == K1B_OK && i < sample.rows.size(); ++i) {
      EXPECT_TRUE(answer_of(batch, i) == sample.answers[i]);
    }
    return status;
  }

  Sample sample;
  std::vector<k1b_status> statuses;
  Batch batch;
};

class Dispatch : public StandInTest {
 protected:
  static k1b_config config(k1b_backend backend, size_t gpu_min_rows = 1) {
    k1b_config config = k1batch::config_for(backend);
    config.threads = 2;
    config.timeout_ms = 600'000;
    config.gpu_min_rows = gpu_min_rows;
    return config;
  }

  // Holds the device, and every small slot with a blocking call. Later requests have to wait.
  static std::vector<std::future<k1b_status>> hold_small_slots(const Context& context) {
    stand_in().hung = true;
    std::vector<std::future<k1b_status>> callers;
    while (callers.size() < small_slots()) {
      callers.push_back(std::async(std::launch::async, [&] {
        std::vector<Answer> answers;
        return judge(context.get(), Check::kRecover, std::vector<Row>(8), K1B_HIGH_S_ACCEPT,
                     answers);
      }));
      while (stand_in().held_queues < callers.size()) std::this_thread::sleep_for(100us);
    }
    return callers;
  }

  static std::deque<Errand> send_errands(const Context& context, size_t count) {
    std::deque<Errand> errands;
    while (errands.size() < count) errands.emplace_back(context, errands.size());
    return errands;
  }
};

TEST_F(Dispatch, AllWaitingRequestsShareOneLaunch) {
  const Context context(config(K1B_BACKEND_CUDA));
  std::atomic<size_t> chunks = 0;
  stand_in().before_launch = [&](Launch& launch, const Chunk& /*chunk*/) {
    if (launch.step == Step::kPose) ++chunks;
  };
  const auto callers = hold_small_slots(context);
  const std::deque<Errand> errands = send_errands(context, 24);
  stand_in().hung = false;
  for (const Errand& errand : errands) EXPECT_EQ(errand.end(), K1B_OK);
  for (const auto& caller : callers) caller.wait();
  EXPECT_EQ(chunks, small_slots() + 1);
}

TEST_F(Dispatch, ASmallCallPassesALargeOneThatHoldsEverySlot) {
  const Context context(config(K1B_BACKEND_CUDA));
  const Sample large = Sample(Check::kTweak, 3).repeated(2500);
  const Sample small(Check::kEcdsa, 6);
  std::promise<void> release;
  std::promise<void> stalled;
  std::once_flag first;
  stand_in().before_launch = [&, released = release.get_future().share()](Launch& launch,
                                                                          const Chunk& /*chunk*/) {
    if (launch.step != Step::kAddTweak) return;
    std::call_once(first, [&] { stalled.set_value(); });
    released.wait();
  };
  auto answers =
      std::async(std::launch::async, [&] { return answers_to(context, large.kind, large.rows); });
  stalled.get_future().wait();
  EXPECT_TRUE(answers_to(context, small.kind, small.rows) == small.answers);
  release.set_value();
  EXPECT_TRUE(answers.get() == large.answers);
}

TEST_F(Dispatch, ShortRowsPassLongMessages) {
  const Context context(config(K1B_BACKEND_CUDA));
  Row row;
  row.message.resize(4096);
  const Sample small(Check::kEcdsa, 2);
  std::atomic<size_t> stalled = 0;
  std::promise<void> release;
  stand_in().before_launch = [&, released = release.get_future().share()](Launch& /*launch*/,
                                                                          const Chunk& chunk) {
    if (reinterpret_cast<const RowHeader*>(chunk.rows)->check != Check::kSchnorr) return;
    ++stalled;
    released.wait();
  };
  std::vector<std::future<void>> callers;
  while (callers.size() < small_slots()) {
    callers.push_back(std::async(std::launch::async, [&] {
      answers_to(context, Check::kSchnorr, {&row, 1});
    }));
    while (stalled < callers.size()) std::this_thread::sleep_for(100us);
  }
  auto answers =
      std::async(std::launch::async, [&] { return answers_to(context, small.kind, small.rows); });
  EXPECT_EQ(answers.wait_for(20s), std::future_status::ready);
  release.set_value();
  EXPECT_TRUE(answers.get() == small.answers);
}

TEST_F(Dispatch, AFaultInASharedChunkIsAFaultForEachOfItsRequests) {
  for (const Fault fault : {Fault::kError, Fault::kOutOfMemory, Fault::kDropWork}) {
    for (const k1b_backend backend : {K1B_BACKEND_CUDA, K1B_BACKEND_AUTO}) {
      // The shared chunk's copies and launches are the only ones still to come.
      for (int64_t index = 0; index < kWorkCalls; ++index) {
        SCOPED_TRACE(testing::Message() << static_cast<int>(fault) << " at " << index);
        reset_stand_in();
        bounds_may_break = fault == Fault::kDropWork;
        const Context context(config(backend));
        auto callers = hold_small_slots(context);
        const std::deque<Errand> errands = send_errands(context, 5);
        stand_in().fail_work(fault, index);
        stand_in().hung = false;
        size_t rows = 0;
        for (const Errand& errand : errands) {
          EXPECT_EQ(errand.end(), backend == K1B_BACKEND_AUTO ? K1B_OK : status_for(fault));
          rows += errand.sample.rows.size();
        }
        for (auto& caller : callers) {
          // The others fail only with the whole device, which a shortage does not lose.
          const k1b_status status = caller.get();
          EXPECT_TRUE(status == K1B_OK ||
                      (status == status_for(fault) && fault != Fault::kOutOfMemory));
        }
        EXPECT_GE(context.info().device_faults, errands.size());
        EXPECT_GE(context.info().cpu_rows, backend == K1B_BACKEND_AUTO ? rows : 0);
      }
    }
  }
}

// Rows that claim less room than they take, as when a caller changes its offsets during a call.
class GrowingRows final : public Rows {
 public:
  explicit GrowingRows(const Rows& rows) : rows_(rows) {}

  RowShape shape() const override { return rows_.shape(); }
  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override {
    rows_.pack(first, last, destination, stride);
  }
  void stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
             Staging& staging) const override {
    rows_.stage(first, last, destination, annex, staging);
  }
  Extra extra(size_t /*first*/, size_t /*last*/) const override {
    return {.annexed = 1360, .worked = 1};
  }

 private:
  const Rows& rows_;
};

TEST(Staging, RowsThatGrowKeepToTheirOwnPartOfTheChunk) {
  vectors::Random random(1);
  client::Transactions all;
  while (all.size() < 40) {
    vectors::Transaction transaction = vectors::Transaction::random(random, 2, 1, 900);
    transaction.sign(random);
    all.add(transaction.encode());
  }
  const ethereum::Items items = {nullptr, all.bytes.data(), all.offsets.data(), 0,
                                 all.bytes.size()};
  const ethereum::TransactionRows honest(items, ethereum::Rules::for_transactions(1, true), 1);
  const std::vector<k1b_bytes> messages(all.size(), items[0]);
  const ColumnRows schnorr(
      MessageColumns{messages.data(), {all.bytes.data(), 0}, {all.bytes.data(), 0}});
  for (const Rows* each : std::initializer_list<const Rows*>{&honest, &schnorr}) {
    const GrowingRows rows(*each);
    AwaitedRequest request({&rows, all.size()});
    request.shape = rows.shape();
    List<Request> waiting;
    waiting.push(request);
    Manifest manifest(1);
    manifest.fill(waiting, {64, 1 << 16});
    Bytes pinned(1 << 17, 0xa5);
    ThreadPool pool;
    stage_rows(manifest, 0, pinned.data(), pool);
    const Bytes past(&pinned[manifest.input_bytes()], &pinned.back());
    EXPECT_TRUE(past == Bytes(past.size(), 0xa5));
  }

  // Nor does an offset that has gone wild lead outside the bytes that were checked.
  all.offsets[7] = UINT64_MAX;
  EXPECT_EQ(items[6].data + items[6].size - 1, &all.bytes.back());
  EXPECT_EQ(items[7].size, 0U);
}

// Rows that each need a megabyte of work on the host.
class HeavyRows final : public Rows {
 public:
  RowShape shape() const override { return kRecoverShape; }
  void pack(size_t /*first*/, size_t /*last*/, uint8_t* /*destination*/,
            size_t /*stride*/) const override {}
  Extra extra(size_t first, size_t last) const override { return {.worked = (last - first) << 20}; }
};

TEST(Manifests, HeavyRowsFillAChunkOfTheirOwn) {
  const HeavyRows heavy;
  const ColumnRows light(RecoverColumns{});
  AwaitedRequest requests[] = {AwaitedRequest({&light, 3}), AwaitedRequest({&heavy, 40}),
                               AwaitedRequest({&light, 5})};
  Backlog backlog;
  for (Request& request : requests) backlog.arrive(request);
  Manifest manifest(8);
  std::vector<size_t> counts;
  while (backlog.demand().waiting > 0) {
    backlog.fill(manifest, {64, 1 << 16});
    counts.push_back(manifest.count);
  }
  EXPECT_EQ(counts, (std::vector<size_t>{3, 40, 5}));
}

TEST_F(Dispatch, AHangLeavesNoBatchWithoutItsCallback) {
  for (const k1b_backend backend : {K1B_BACKEND_CUDA, K1B_BACKEND_AUTO}) {
    reset_stand_in();
    k1b_config impatient = config(backend);
    impatient.timeout_ms = 20;
    const Context context(impatient);
    stand_in().hung = true;
    for (const Errand& errand : send_errands(context, 20)) {
      EXPECT_EQ(errand.end(), backend == K1B_BACKEND_AUTO ? K1B_OK : K1B_ERROR_DEVICE_TIMEOUT);
    }
  }
}

TEST_F(Dispatch, AutoCountsAllTheRowsThatWait) {
  const Context context(config(K1B_BACKEND_AUTO, 8));
  EXPECT_EQ(Errand(context, 0).end(), K1B_OK);
  EXPECT_EQ(context.info().cpu_rows, 1U);
  const auto callers = hold_small_slots(context);
  const Errand among_others(context, 0);
  stand_in().hung = false;
  EXPECT_EQ(among_others.end(), K1B_OK);
  for (const auto& caller : callers) caller.wait();
  EXPECT_EQ(context.info().cpu_rows, 1U);
  EXPECT_EQ(Errand(context, 0).end(), K1B_OK);
  EXPECT_EQ(context.info().cpu_rows, 2U);
}

}  // namespace
}  // namespace k1b::test
