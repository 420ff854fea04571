// k1b_batch: mixed rows, many threads, callbacks and misuse.
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>

#include <csignal>
#include <deque>
#include <future>
#include <latch>
#include <thread>

#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

struct Case {
  Check kind;
  Row row;
  k1b_high_s high_s;
  Answer answer;
};

// Constructed rows of all kinds and both rules in turn, with messages of many lengths.
const std::vector<Case>& mixed_cases() {
  static const std::vector<Case> cases = [] {
    vectors::Random random(1);
    std::vector<Case> all;
    const auto add = [&](Check kind, const Row& row) {
      const k1b_high_s high_s = random.pick({K1B_HIGH_S_ACCEPT, K1B_HIGH_S_REJECT});
      all.push_back({kind, row, high_s, vectors::ask_libsecp256k1(kind, row, high_s)});
    };
    for (const vectors::Family& family : vectors::families()) add(family.kind, family.make(random));
    for (const size_t size : {0U, 31U, 33U, 1000U, 65'536U, 65'535U}) {
      add(Check::kSchnorr, vectors::signed_row(Check::kSchnorr, random, 32, size));
    }
    for (size_t i = 1; i < all.size(); ++i) std::swap(all[i], all[random.below(i)]);
    return all;
  }();
  return cases;
}

class Batches : public BackendTest {
 protected:
  // The test's own callback, which may capture.
  static k1b_status submit(k1b_batch* batch, std::function<void(k1b_status)>& done) {
    const auto call = [](void* user, k1b_status status) {
      (*static_cast<std::function<void(k1b_status)>*>(user))(status);
    };
    return k1b_batch_submit(batch, call, &done);
  }

  static k1b_status run(const Batch& batch) {
    const k1b_status status = k1b_batch_submit(batch.get(), nullptr, nullptr);
    return status == K1B_OK ? k1b_batch_wait(batch.get()) : status;
  }

  // Expects nothing to be written unless it gives K1B_OK.
  static k1b_status result_status(const Batch& batch, size_t row) {
    uint8_t valid = 7;
    const k1b_status status = k1b_batch_result(batch.get(), row, &valid, nullptr, nullptr);
    EXPECT_EQ(valid == 7, status != K1B_OK);
    return status;
  }

  const Sample sample_{Check::kRecover, 3};
};
INSTANTIATE_TEST_SUITE_P(On, Batches,
                         testing::Values(K1B_BACKEND_CPU, K1B_BACKEND_CUDA, K1B_BACKEND_AUTO),
                         backend_name);

class MixedBatches : public Batches {};
K1B_ON_EACH_ENGINE(MixedBatches);

TEST_P(MixedBatches, RowsFromManyThreadsGetTheirOwnAnswers) {
  const std::vector<Case>& cases = mixed_cases();
  const Batch batch(context());
  const size_t small = std::max<size_t>(context().info().small_batch_rows, 64);
  for (const size_t count : {size_t{4}, std::min(small, 2 * cases.size()), 2 * small, size_t{8}}) {
    ASSERT_EQ(k1b_batch_clear(batch.get()), K1B_OK);
    std::vector<const Case*> by_row(count);
    std::array<std::future<void>, 4> threads;
    for (size_t thread = 0; thread < threads.size(); ++thread) {
      threads.at(thread) = std::async(std::launch::async, [&, thread] {
        for (size_t i = thread; i < count; i += threads.size()) {
          const Case& each = cases[i % cases.size()];
          by_row.at(add_row(batch, each.kind, each.row, each.high_s)) = &each;
        }
      });
    }
    for (auto& thread : threads) thread.get();
    ASSERT_EQ(run(batch), K1B_OK);
    for (size_t row = 0; row < count; ++row) {
      ASSERT_TRUE(answer_of(batch, row) == by_row[row]->answer) << row << " of " << count;
    }
    EXPECT_EQ(result_status(batch, count), K1B_ERROR_NO_SUCH_ROW);
  }
}

TEST_P(Batches, ResultsLastOnlyFromAFlightToTheNextChange) {
  const Batch batch(context());
  EXPECT_EQ(k1b_batch_wait(batch.get()), K1B_ERROR_BATCH_NOT_FINISHED);
  EXPECT_EQ(run(batch), K1B_OK);
  EXPECT_EQ(result_status(batch, 0), K1B_ERROR_NO_SUCH_ROW);
  for (size_t row = 0; row < 3; ++row) {
    EXPECT_EQ(add_row(batch, sample_.kind, sample_.rows[row]), row);
    EXPECT_EQ(result_status(batch, 0), K1B_ERROR_BATCH_NOT_FINISHED);
    EXPECT_EQ(run(batch), K1B_OK);
    for (size_t i = 0; i <= row; ++i) EXPECT_TRUE(answer_of(batch, i) == sample_.answers[i]);
  }
  EXPECT_EQ(result_status(batch, SIZE_MAX), K1B_ERROR_NO_SUCH_ROW);
  EXPECT_EQ(k1b_batch_clear(batch.get()), K1B_OK);
  EXPECT_EQ(result_status(batch, 0), K1B_ERROR_BATCH_NOT_FINISHED);
}

TEST_P(Batches, AFailedAddFailsTheSubmitUntilItIsCleared) {
  const Batch batch(context());
  k1b_batch* b = batch.get();
  const uint8_t* in = sample_.rows[0].key.data();
  const auto expect_refused = [&](k1b_status found, k1b_status expected) {
    EXPECT_EQ(found, expected);
    add_row(batch, sample_.kind, sample_.rows[0]);
    EXPECT_EQ(run(batch), K1B_ERROR_BATCH_LACKS_A_ROW);
    EXPECT_EQ(result_status(batch, 0), K1B_ERROR_BATCH_NOT_FINISHED);
    EXPECT_EQ(k1b_batch_clear(b), K1B_OK);
  };
  constexpr k1b_high_s kRule = K1B_HIGH_S_ACCEPT;
  expect_refused(k1b_batch_add_ecdsa(b, in, in, nullptr, 33, kRule, nullptr),
                 K1B_ERROR_NULL_POINTER);
  expect_refused(k1b_batch_add_ecdsa(b, in, in, in, 33, 0, nullptr), K1B_ERROR_HIGH_S_RULE);
  expect_refused(k1b_batch_add_recover(b, nullptr, in, 0, kRule, nullptr), K1B_ERROR_NULL_POINTER);
  expect_refused(k1b_batch_add_schnorr(b, nullptr, 1, in, in, nullptr), K1B_ERROR_NULL_POINTER);
  expect_refused(k1b_batch_add_schnorr(b, in, K1B_MAX_MESSAGE_SIZE + 1, in, in, nullptr),
                 K1B_ERROR_MESSAGE_TOO_LONG);
  expect_refused(k1b_batch_add_tweak(b, in, in, nullptr, 0, nullptr), K1B_ERROR_NULL_POINTER);

  // These are rows, and invalid ones.
  const Row row = Sample(Check::kEcdsa, 1).rows[0];
  for (const size_t size : {size_t{0}, (size_t{1} << 32) + row.key_size}) {
    EXPECT_EQ(k1b_batch_add_ecdsa(b, row.digest.data(), row.signature.data(),
                                  size == 0 ? nullptr : row.key.data(), size, kRule, nullptr),
              K1B_OK);
  }
  ASSERT_EQ(run(batch), K1B_OK);
  EXPECT_EQ(answer_of(batch, 0).valid + answer_of(batch, 1).valid, 0);
}

TEST(BatchLimits, AddsPastEitherAreRefused) {
  if (kSanitized) GTEST_SKIP() << "it takes a gigabyte";
  const Context context(k1batch::config_for(K1B_BACKEND_CPU));
  const Batch batch(context);
  for (const auto& [size, limit] :
       {std::pair{0U, K1B_MAX_BATCH_ROWS}, {65'536U, K1B_MAX_BATCH_MESSAGE_BYTES / 65'536}}) {
    const Row row = {.message = Bytes(size)};
    for (size_t i = 0; i < limit; ++i) add_row(batch, Check::kSchnorr, row);
    EXPECT_EQ(client::add(batch.get(), Check::kSchnorr, row, 0, nullptr), K1B_ERROR_BATCH_FULL);
    EXPECT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_ERROR_BATCH_LACKS_A_ROW);
    EXPECT_EQ(k1b_batch_clear(batch.get()), K1B_OK);
  }
}

TEST(BatchLimits, ASubmitReservesWhatTheHeaderSaysAndTouchesNoneOfIt) {
  if (kSanitized) GTEST_SKIP() << "this build has another allocator";
  const Context context(k1batch::config_for(K1B_BACKEND_CPU));
  const Batch batch(context);
  constexpr size_t kRows = (1 << 19) + 1;
  for (size_t i = 0; i < kRows; ++i) add_row(batch, Check::kRecover, {});
  const auto usage = [] {
    rusage own = {};
    getrusage(RUSAGE_THREAD, &own);
    return std::pair(mallinfo2().uordblks + mallinfo2().hblkhd, own.ru_minflt);
  };
  const auto before = usage();
  ASSERT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
  EXPECT_LT(usage().first - before.first, 87 * kRows);
  EXPECT_LT(usage().second - before.second, 20);
}

TEST(BatchLimits, AClearedBatchKeepsOnlyWhatItsLargestFillingNeeded) {
  if (kSanitized) GTEST_SKIP() << "this build has another allocator";
  const Context context(k1batch::config_for(K1B_BACKEND_CPU));
  const Bytes bytes(K1B_MAX_MESSAGE_SIZE);
  const auto used = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  // Each filling has some short messages, and then one that is longer than any before.
  for (const size_t most_short : {size_t{1}, size_t{200}}) {
    const Batch batch(context);
    const size_t before = used();
    for (size_t size = 33; size <= bytes.size(); size += 17) {
      batch.clear();
      for (size_t i = 0; i <= size % most_short; ++i) {
        batch.add_schnorr({bytes.data(), i == size % most_short ? size : 40}, Bytes(64), Bytes(32));
      }
      batch.add_transaction({bytes.data(), size % 2048}, 1, K1B_HIGH_S_REJECT);
    }
    batch.clear();
    EXPECT_LT(used() - before, 5 * bytes.size());
  }
}

TEST(BatchLimits, NullPointersAreStatuses) {
  k1b_batch* batch = nullptr;
  uint8_t valid = 0;
  for (const k1b_status status : {k1b_batch_create(nullptr, &batch), k1b_batch_clear(batch),
                                  k1b_batch_wait(batch), k1b_batch_submit(batch, nullptr, nullptr),
                                  client::add(batch, Check::kTweak, {}, 0, nullptr),
                                  k1b_batch_result(batch, 0, &valid, nullptr, nullptr)}) {
    EXPECT_EQ(status, K1B_ERROR_NULL_POINTER);
  }
  k1b_batch_destroy(nullptr);
}

// A flight that is submitted from the callback starts only when that returns, so it can be held.
TEST_P(Batches, MisuseInFlightIsAStatus) {
  const Batch batch(context());
  add_row(batch, sample_.kind, sample_.rows[0]);
  std::latch in_flight(1);
  std::latch released(1);
  std::function done = [&](k1b_status /*status*/) {
    EXPECT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
    EXPECT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
    EXPECT_EQ(k1b_batch_wait(batch.get()), K1B_ERROR_BATCH_IN_FLIGHT);
    in_flight.count_down();
    released.wait();
  };
  ASSERT_EQ(submit(batch.get(), done), K1B_OK);
  in_flight.wait();
  EXPECT_EQ(k1b_batch_clear(batch.get()), K1B_ERROR_BATCH_IN_FLIGHT);
  EXPECT_EQ(submit(batch.get(), done), K1B_ERROR_BATCH_IN_FLIGHT);
  EXPECT_EQ(client::add(batch.get(), Check::kTweak, {}, 0, nullptr), K1B_ERROR_BATCH_IN_FLIGHT);
  EXPECT_EQ(result_status(batch, 0), K1B_ERROR_BATCH_NOT_FINISHED);
  released.count_down();
  EXPECT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
  EXPECT_TRUE(answer_of(batch, 0) == sample_.answers[0]);
  EXPECT_EQ(run(batch), K1B_ERROR_BATCH_LACKS_A_ROW);
}

// The adder goes on until it is refused, and the flight lasts until then, so every round overlaps.
TEST_P(Batches, AnAddThatRacesASubmitIsJudgedOrRefused) {
  const Batch batch(context());
  for (int judged = 0; judged < 30;) {
    k1b_status submitted = K1B_ERROR_INTERNAL;
    ASSERT_EQ(k1b_batch_clear(batch.get()), K1B_OK);
    std::atomic<size_t> added = 0;
    const auto add_until_refused = [&] {
      while (client::add(batch.get(), sample_.kind, sample_.rows[added % 2], 1, nullptr) ==
             K1B_OK) {
        if (++added > 64) std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    };
    std::function done = [&](k1b_status /*status*/) {
      auto adder = std::async(std::launch::async, add_until_refused);
      while (added == 0) std::this_thread::yield();
      submitted = k1b_batch_submit(batch.get(), nullptr, nullptr);
    };
    ASSERT_EQ(submit(batch.get(), done), K1B_OK);
    const k1b_status status = k1b_batch_wait(batch.get());
    // The refusal may come so soon that the submit learns of it.
    if (submitted == K1B_ERROR_BATCH_LACKS_A_ROW && status != K1B_OK) continue;
    ASSERT_EQ(status, K1B_OK);
    ++judged;
    EXPECT_EQ(result_status(batch, added), K1B_ERROR_NO_SUCH_ROW);
    for (size_t row = 0; row < added; ++row) {
      ASSERT_TRUE(answer_of(batch, row) == sample_.answers[row % 2] &&
                  answer_of(batch, row).valid == 1);
    }
  }
}

// A signal's handler stops the reader at some point of its call, while the batch grows and flies.
TEST(BatchRaces, AResultIsAStatusOrOneFlightsWholeAnswer) {
  const Context context(k1batch::config_for(K1B_BACKEND_CPU));
  const Sample sample(Check::kRecover, 1);
  static std::atomic<bool> stopped;
  const auto stop = [](int /*signal*/) {
    stopped = true;
    poll(nullptr, 0, 1);
  };
  const auto before = std::signal(SIGUSR1, stop);
  for (int round = 0; round < 100; ++round) {
    const Batch batch(context);
    for (int i = 0; i < 256; ++i) add_row(batch, sample.kind, sample.rows[0]);
    ASSERT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
    ASSERT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
    std::atomic<int> reads = 0;
    std::jthread reader([&](const std::stop_token& token) {
      for (Answer found; !token.stop_requested(); ++reads) {
        const k1b_status status = k1b_batch_result(batch.get(), 255, &found.valid, found.key.data(),
                                                   found.address.data());
        ASSERT_TRUE(status != K1B_OK || found == sample.answers[0]);
      }
    });
    while (reads < 1000) std::this_thread::yield();
    stopped = false;
    pthread_kill(reader.native_handle(), SIGUSR1);
    while (!stopped) std::this_thread::yield();
    add_row(batch, sample.kind, sample.rows[0]);
    ASSERT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
    ASSERT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
  }
  static_cast<void>(std::signal(SIGUSR1, before));
}

TEST_P(Batches, AWaitOutlastsACallbackThatDestroysTheBatch) {
  k1b_batch* batch = nullptr;
  ASSERT_EQ(k1b_batch_create(context().get(), &batch), K1B_OK);
  std::function done = [&](k1b_status /*status*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));  // Until the wait has begun.
    k1b_batch_destroy(batch);
  };
  ASSERT_EQ(submit(batch, done), K1B_OK);
  alarm(30);
  EXPECT_EQ(k1b_batch_wait(batch), K1B_OK);
  alarm(0);
}

TEST_P(Batches, CallbacksRefillAndSubmitTheirOwn) {
  const std::vector<Case>& cases = mixed_cases();
  struct Chain {
    Batch batch;
    size_t next;
    int calls = 0;
    std::function<void(k1b_status)> done = {};
  };
  const std::thread::id submitter = std::this_thread::get_id();
  const auto send = [&](Chain& chain) {
    const Case& each = cases[chain.next % cases.size()];
    EXPECT_EQ(k1b_batch_clear(chain.batch.get()), K1B_OK);
    add_row(chain.batch, each.kind, each.row, each.high_s);
    EXPECT_EQ(submit(chain.batch.get(), chain.done), K1B_OK);
  };
  std::deque<Chain> chains;
  for (size_t i = 0; i < 100; ++i) {
    Chain& chain = chains.emplace_back(Chain{Batch(context()), i});
    chain.done = [&](k1b_status status) {
      EXPECT_EQ(status, K1B_OK);
      EXPECT_TRUE(std::this_thread::get_id() != submitter);
      EXPECT_TRUE(answer_of(chain.batch, 0) == cases[chain.next++ % cases.size()].answer);
      if (++chain.calls < 3) send(chain);
    };
    send(chain);
  }
  for (Chain& chain : chains) {
    EXPECT_EQ(k1b_batch_wait(chain.batch.get()), K1B_OK);
    EXPECT_EQ(chain.calls, 3);
  }
}

// With the fewest threads that a context can have, and every one of them in a callback.
TEST_P(Batches, ACallbackMayCallDestroyAndThrow) {
  k1b_config config = config_of(GetParam());
  config.threads = 1;
  config.gpu_min_rows = 1;
  std::atomic<int> calls = 0;
  std::function<void(k1b_status)> count = [&](k1b_status /*status*/) { ++calls; };
  std::function<void(k1b_status)> done;
  {
    const Context own(config);
    std::array<k1b_batch*, 2> batches{};
    for (k1b_batch*& batch : batches) {
      ASSERT_EQ(k1b_batch_create(own.get(), &batch), K1B_OK);
      ASSERT_EQ(client::add(batch, sample_.kind, sample_.rows[0], 1, nullptr), K1B_OK);
    }
    std::latch destroyed(1);
    done = [&](k1b_status /*status*/) {
      EXPECT_TRUE(answers_to(own, sample_.kind, sample_.rows) == sample_.answers);
      for (k1b_batch* batch : batches) {
        EXPECT_EQ(submit(batch, count), K1B_OK);
        k1b_batch_destroy(batch);
      }
      k1b_close(own.get());
      destroyed.count_down();
      throw std::runtime_error("ignored");
    };
    ASSERT_EQ(submit(batches[0], done), K1B_OK);
    destroyed.wait();
  }
  EXPECT_EQ(calls, 2);
}

}  // namespace
}  // namespace k1b::test
