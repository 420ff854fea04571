// A failure at every device call and every host allocation in turn.
#include <future>

#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"
#include "tests/support/host_memory.h"
#include "tests/support/stand_in_test.h"

namespace k1b::test {
namespace {

constexpr std::array kFaults = {Fault::kError, Fault::kOutOfMemory, Fault::kHang, Fault::kDropWork};

class Faults : public StandInTest {
 protected:
  // The poll that follows the stand-in's work says "idle", so even a short timeout is safe.
  static k1b_config config(k1b_backend backend) {
    k1b_config config = k1batch::config_for(backend);
    config.timeout_ms = 1;
    config.threads = 1;
    config.gpu_min_rows = 1;
    config.max_cpu_engine =
        K1B_ENGINE_LIBSECP256K1;  // It has no table to build, hundreds of times.
    return config;
  }

  static void prepare_for(Fault fault) {
    reset_stand_in();
    bounds_may_break = fault == Fault::kDropWork;
    stand_in().fresh_memory = 0;
  }

  // Mostly rows that are refused at once, which keeps hundreds of calls quick.
  static Sample sparse(size_t count, uint64_t seed) {
    Sample sample = Sample(Check::kRecover, 2, seed).repeated(count);
    for (size_t i = 0; i < count; ++i) {
      if (i % 63 == 0) continue;
      sample.rows[i].recovery_id = 4;
      sample.answers[i] = {};
    }
    return sample;
  }

  static void expect_call_survives(k1b_backend backend, Fault fault, const Sample& sample,
                                   const Context& context) {
    std::vector<Answer> answers;
    const k1b_status status =
        judge(context.get(), sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, answers);
    if (!stand_in().failed) {
      EXPECT_TRUE(status == K1B_OK && answers == sample.answers);
      return;
    }
    const bool on_cuda = backend == K1B_BACKEND_CUDA;
    const std::vector<Answer> expected =
        on_cuda ? std::vector<Answer>(answers.size()) : sample.answers;
    EXPECT_EQ(status, on_cuda ? status_for(fault) : K1B_OK);
    EXPECT_TRUE(answers == expected);
    const k1b_info info = context.info();
    EXPECT_EQ(info.device_status, status_for(fault));
    EXPECT_EQ(info.cuda_error, fault == Fault::kError ? kStickyCudaError : 0);
    EXPECT_EQ(info.device_faults, 1U);
    EXPECT_EQ(info.cpu_rows, on_cuda ? 0 : answers.size());

    // A lost device is never touched again. One that was short of memory goes back to work.
    const int64_t touches = stand_in().calls + stand_in().polls;
    const k1b_status again =
        judge(context.get(), sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, answers);
    const bool lost = touches == stand_in().calls + stand_in().polls;
    EXPECT_TRUE(lost || fault == Fault::kOutOfMemory);
    EXPECT_EQ(again, lost ? status : K1B_OK);
    EXPECT_TRUE(answers == (lost ? expected : sample.answers));
    EXPECT_EQ(info.backend, lost && !on_cuda ? K1B_BACKEND_CPU : K1B_BACKEND_CUDA);
  }
};

TEST_F(Faults, AtEveryDeviceCallOfABatch) {
  for (const size_t count : {size_t{3}, size_t{130}}) {  // One small chunk, and two large ones.
    const Sample earlier = sparse(count, 1);
    const Sample sample = sparse(count, 2);
    for (const Fault fault : kFaults) {
      int64_t index = 0;
      do {
        for (const k1b_backend backend : {K1B_BACKEND_CUDA, K1B_BACKEND_AUTO}) {
          SCOPED_TRACE(testing::Message() << count << " rows, " << status_for(fault) << " at "
                                          << index << " on " << backend);
          prepare_for(fault);
          const Context context(config(backend));
          // Leaves every buffer full of well-formed answers for other rows.
          ASSERT_TRUE(answers_to(context, earlier.kind, earlier.rows) == earlier.answers);
          stand_in().fail(fault, index);
          expect_call_survives(backend, fault, sample, context);
        }
        ++index;
      } while (stand_in().failed && !HasFailure());
      EXPECT_GT(index, 4);  // The smallest chunk has four launches.
    }
  }
}

// With two threads, the long transaction is a request of its own.
TEST_F(Faults, AtEveryDeviceCallOfSomeTransactions) {
  vectors::Random random(1);
  client::Transactions all;
  std::vector<client::Sender> expected;
  for (const size_t size : {10U, 20'000U, 3000U}) {
    auto transaction = vectors::Transaction::random(random, 2, 1, size);
    expected.push_back(transaction.sign(random));
    all.add(transaction.encode());
  }
  for (const Fault fault : {Fault::kError, Fault::kDropWork}) {
    for (int64_t index = 0; index < 7; ++index) {
      prepare_for(fault);
      k1b_config two_threads = config(index % 2 == 0 ? K1B_BACKEND_CUDA : K1B_BACKEND_AUTO);
      two_threads.threads = 2;
      two_threads.timeout_ms = 10'000;
      const Context context(two_threads);
      stand_in().fail_work(fault, index);
      if (two_threads.backend == K1B_BACKEND_AUTO) {
        EXPECT_TRUE(senders_of(context, all) == expected) << index;
        continue;
      }
      Bytes out(66, 7);
      EXPECT_EQ(k1b_ethereum_senders(context.get(), 3, all.bytes.data(), all.offsets.data(), 1,
                                     K1B_HIGH_S_REJECT, {&out[6], 20}, out.data(), &out[3]),
                status_for(fault))
          << index;
      EXPECT_EQ(out, Bytes(66, 0));
    }
  }
}

TEST_F(Faults, AtEveryDeviceCallOfOpening) {
  for (const Fault fault : kFaults) {
    int64_t index = 0;
    do {
      prepare_for(fault);
      stand_in().fail(fault, index++);
      const k1b_config on_cuda = config(K1B_BACKEND_CUDA);
      k1b_context* context = nullptr;
      const k1b_status status = k1b_open(&on_cuda, &context);
      EXPECT_EQ(context != nullptr, status == K1B_OK);
      k1b_close(context);
      // A table that was never built shows only in the self-test.
      if (fault == Fault::kDropWork && status == K1B_ERROR_SELF_TEST) continue;
      EXPECT_EQ(status, stand_in().failed ? status_for(fault) : K1B_OK) << index;
    } while (stand_in().failed && !HasFailure());
    EXPECT_GT(index, 70);
  }
}

TEST_F(Faults, AShortageOfDeviceMemoryLeaksNothing) {
  for (const int64_t index : {0, 1, 2}) {
    stand_in().fail(Fault::kOutOfMemory, index);
    EXPECT_EQ(Context(config(K1B_BACKEND_AUTO)).info().device_status, K1B_ERROR_DEVICE_MEMORY);
    EXPECT_EQ(stand_in().live_bytes, 0);
  }
}

TEST_F(Faults, AShortageAtOpeningLastsUntilTheNextOpening) {
  const Sample sample(Check::kEcdsa, 3);
  stand_in().fail(Fault::kOutOfMemory, 0);
  const Context first(config(K1B_BACKEND_AUTO));
  EXPECT_TRUE(answers_to(first, sample.kind, sample.rows) == sample.answers);
  EXPECT_EQ(first.info().gpu_rows, 0U);
  EXPECT_EQ(first.info().backend, K1B_BACKEND_CPU);
  EXPECT_EQ(Context(config(K1B_BACKEND_AUTO)).info().backend, K1B_BACKEND_CUDA);
}

TEST_F(Faults, AtEveryHostAllocationOfOpening) {
  k1b_config on_cuda = config(K1B_BACKEND_CUDA);
  on_cuda.threads = 3;
  for (int64_t index = 0;; ++index) {
    k1b_context* context = nullptr;
    fail_allocation(index);
    const k1b_status status = k1b_open(&on_cuda, &context);
    const bool failed = !allocation_failure_is_armed();
    fail_allocation(-1);
    k1b_close(context);
    ASSERT_EQ(status, failed ? K1B_ERROR_HOST_MEMORY : K1B_OK) << index;
    ASSERT_EQ(stand_in().live_bytes, 0);
    if (!failed) break;
  }
}

TEST_F(Faults, ABatchAllocatesNothing) {
  const Sample sample = sparse(2000, 1);
  const Row& row = sample.rows[0];
  Bytes valid(sample.rows.size());
  for (const k1b_backend backend : {K1B_BACKEND_CUDA, K1B_BACKEND_CPU}) {
    const Context context(k1batch::config_for(backend));
    const int64_t allocations = stand_in().allocations;
    fail_allocation(0);
    const k1b_status status = k1b_ecdsa_recover(
        context.get(), valid.size(), {&row.digest, sizeof row}, {&row.signature, sizeof row},
        {&row.recovery_id, sizeof row}, K1B_HIGH_S_ACCEPT, {}, {}, valid.data());
    const bool none = allocation_failure_is_armed();
    fail_allocation(-1);
    EXPECT_EQ(status, K1B_OK);
    EXPECT_TRUE(none);
    EXPECT_EQ(stand_in().allocations, allocations);
  }
}

TEST_F(Faults, NoGuessHoldsIfItsRowsWereNotJudged) {
  const Context context(k1batch::config_for(K1B_BACKEND_CUDA));
  const Row row = Sample(Check::kSchnorr, 1).rows[0];
  for (const bool fails : {false, true}) {
    k1batch::Block<int> block(context);
    int input = 7;
    ASSERT_TRUE(block.defer(input, 0, [&](const k1batch::Guess& guess) {
      return guess.schnorr(row.message, row.signature, std::span(row.key).first(32));
    }));
    if (fails) stand_in().fail(Fault::kError, 0);
    EXPECT_EQ(block.settle(), std::vector<int>(fails ? 1 : 0, 7));
  }
}

TEST_F(Faults, AHungDeviceThatWakesCannotReachTheCaller) {
  const Sample sample(Check::kRecover, 3);
  std::vector<Answer> answers;
  {
    const Context context(config(K1B_BACKEND_CUDA));
    stand_in().fail(Fault::kHang, 0);
    EXPECT_EQ(judge(context.get(), sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, answers),
              K1B_ERROR_DEVICE_TIMEOUT);
  }
  EXPECT_GT(stand_in().live_bytes, 0);  // Abandoned, since it may still write there.
  reset_stand_in();                     // And now it does.
  EXPECT_TRUE(answers == std::vector<Answer>(3));
}

TEST_F(Faults, ALossAmongManyThreadsLeavesNobodyWaiting) {
  const Sample sample = sparse(1500, 1);
  for (const Fault fault : kFaults) {
    prepare_for(fault);
    k1b_config shared = config(K1B_BACKEND_AUTO);
    shared.threads = 4;
    shared.timeout_ms = fault == Fault::kHang ? 50 : 10'000;
    const Context context(shared);
    stand_in().fail(fault, 200);
    std::vector<std::future<bool>> callers(12);
    for (auto& caller : callers) {
      caller = std::async(std::launch::async, [&] {
        return answers_to(context, sample.kind, sample.rows) == sample.answers;
      });
    }
    for (auto& caller : callers) EXPECT_TRUE(caller.get());
    EXPECT_EQ(context.info().device_status, status_for(fault));
  }
}

TEST_F(Faults, ADeviceThatAcceptsEverythingIsRefused) {
  const Context running(config(K1B_BACKEND_AUTO));
  stand_in().after_launch = [](const Launch& launch, const Chunk& chunk) {
    for (size_t i = 0; launch.step == Step::kSpreadFinish && i < chunk.count; ++i) {
      auto& verdict = reinterpret_cast<Verdict&>(chunk.results[i * chunk.result_format.size()]);
      verdict = Verdict::of(verdict.word >> 8, {}, Outcome::kValid, verdict.detours());
    }
  };
  EXPECT_EQ(k1b_self_test(running.get()), K1B_ERROR_SELF_TEST);
  EXPECT_EQ(running.info().backend, K1B_BACKEND_CPU);
  EXPECT_EQ(k1b_self_test(running.get()), K1B_OK);

  const k1b_config on_cuda = config(K1B_BACKEND_CUDA);
  k1b_context* context = nullptr;
  EXPECT_EQ(k1b_open(&on_cuda, &context), K1B_ERROR_SELF_TEST);
}

TEST_F(Faults, WithoutADeviceAutoUsesTheCpuAndSaysWhy) {
  const Sample sample(Check::kEcdsa, 6);
  for (const k1b_status cause : {K1B_ERROR_NO_DRIVER, K1B_ERROR_OLD_DRIVER, K1B_ERROR_NO_DEVICE,
                                 K1B_ERROR_UNSUPPORTED_DEVICE}) {
    stand_in().open_status = cause;
    const k1b_config on_cuda = config(K1B_BACKEND_CUDA);
    k1b_context* refused = nullptr;
    EXPECT_EQ(k1b_open(&on_cuda, &refused), cause);
    const Context context(config(K1B_BACKEND_AUTO));
    EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
    EXPECT_EQ(context.info().backend, K1B_BACKEND_CPU);
    EXPECT_EQ(context.info().device_status, cause);
  }
}

}  // namespace
}  // namespace k1b::test
