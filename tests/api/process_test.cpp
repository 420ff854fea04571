// Threads and fork().
#include <cstring>
#include <future>

#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

class Threads : public BackendTest {};
K1B_ON_EACH_BACKEND(Threads);

TEST_P(Threads, ThirtyTwoShareAContext) {
  k1b_config config = config_of(GetParam());
  config.threads = 4;
  config.timeout_ms = 600'000;  // The stand-in under a sanitizer is a slow device.
  const Context shared(config);
  const size_t small = std::max<size_t>(shared.info().small_batch_rows, 64);
  std::atomic<uint64_t> rows = 0;
  std::vector<std::future<void>> threads;
  for (size_t thread = 0; thread < 32; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      const Sample own(kChecks.at(thread % 4), 7, thread);
      for (const size_t count : {1 + thread, thread % 5 == 0 ? 5 * small : 3, size_t{2}}) {
        const Sample sample = own.repeated(count);
        EXPECT_TRUE(answers_to(shared, sample.kind, sample.rows) == sample.answers) << thread;
        EXPECT_EQ(shared.info().device_faults, 0U);
        rows += count;
      }
    }));
  }
  for (auto& thread : threads) thread.get();
  EXPECT_EQ(shared.info().gpu_rows + shared.info().cpu_rows, rows);
}

class Fork : public BackendTest {
 protected:
  static void expect_right_or_forked(k1b_context* context, bool on_cuda, const Sample& sample) {
    std::vector<Answer> answers;
    EXPECT_EQ(judge(context, sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, answers),
              on_cuda ? K1B_ERROR_FORKED : K1B_OK);
    EXPECT_TRUE(answers == (on_cuda ? std::vector<Answer>(answers.size()) : sample.answers));
    EXPECT_EQ(k1b_self_test(context), on_cuda ? K1B_ERROR_FORKED : K1B_OK);
  }
};
K1B_ON_EACH_BACKEND(Fork);

TEST_P(Fork, InheritedContextsWorkOnTheCpuOrSayWhyNot) {
  const bool has_gpu = GetParam() == K1B_BACKEND_CUDA;
  k1b_config automatic = k1batch::config_for(has_gpu ? K1B_BACKEND_AUTO : K1B_BACKEND_CPU);
  automatic.gpu_min_rows = 1;
  const Context fallback(automatic);
  const Sample sample(Check::kRecover, 20);
  context();

  // Another thread is inside the library, perhaps holding its locks, at each fork.
  std::atomic<bool> done = false;
  auto busy = std::async(std::launch::async, [&] {
    const Row& row = sample.rows[0];
    for (std::array<uint8_t, 8> valid{}; !done;) {
      EXPECT_EQ(
          k1b_ecdsa_recover(fallback.get(), valid.size(), {&row.digest, 0}, {&row.signature, 0},
                            {&row.recovery_id, 0}, K1B_HIGH_S_ACCEPT, {}, {}, valid.data()),
          K1B_OK);
    }
  });
  for (int i = 0; i < 5; ++i) {
    expect_in_child([&] {
      expect_right_or_forked(context().get(), has_gpu, sample);
      expect_right_or_forked(fallback.get(), false, sample);
      EXPECT_EQ(fallback.info().backend, K1B_BACKEND_CPU);
      EXPECT_EQ(fallback.info().device_status, has_gpu ? K1B_ERROR_FORKED : K1B_OK);
      k1b_close(context().get());
      k1b_close(fallback.get());
    });
  }
  done = true;
  busy.get();
  EXPECT_TRUE(answers_to(context(), sample.kind, sample.rows) == sample.answers);
}

TEST_P(Fork, InheritedBatchesAreRefusedAndNeverCallBack) {
  const Sample sample(Check::kSchnorr, 1);
  struct Loop {
    Batch batch;
    std::atomic<int> calls = 0;
    std::atomic<bool> stop = false;

    static void again(void* user, k1b_status /*status*/) {
      Loop& loop = *static_cast<Loop*>(user);
      ++loop.calls;
      if (!loop.stop) k1b_batch_submit(loop.batch.get(), again, user);
    }
  } loop = {Batch(context())};
  k1b_batch* batch = loop.batch.get();
  add_row(loop.batch, sample.kind, sample.rows[0]);
  ASSERT_EQ(k1b_batch_submit(batch, Loop::again, &loop), K1B_OK);
  for (int i = 0; i < 5; ++i) {
    expect_in_child([&] {
      const int calls = loop.calls;
      uint8_t valid = 0;
      k1b_batch* another = nullptr;
      for (const k1b_status status :
           {k1b_batch_wait(batch), k1b_batch_result(batch, 0, &valid, nullptr, nullptr),
            k1b_batch_clear(batch), k1b_batch_submit(batch, Loop::again, &loop),
            client::add(batch, sample.kind, sample.rows[0], 0, nullptr),
            k1b_batch_create(context().get(), &another)}) {
        EXPECT_EQ(status, K1B_ERROR_FORKED);
      }
      EXPECT_NE(std::strstr(k1b_status_string(K1B_ERROR_FORKED), "context"), nullptr);
      k1b_batch_destroy(batch);
      EXPECT_EQ(loop.calls, calls);
    });
  }
  loop.stop = true;
  EXPECT_EQ(k1b_batch_wait(batch), K1B_OK);
  EXPECT_TRUE(answer_of(loop.batch, 0) == sample.answers[0]);
}

TEST_P(Fork, AfterProbingANewContextUsesTheCpuOrSaysWhyNot) {
  char name = 0;
  const bool cpu_build = k1b_device_name(0, &name, 1) == K1B_ERROR_BUILT_WITHOUT_CUDA;
  const k1b_status cause = cpu_build ? K1B_ERROR_BUILT_WITHOUT_CUDA : K1B_ERROR_FORKED;
  const Sample sample(Check::kEcdsa, 20);
  expect_in_child([&] {
    const k1b_config on_cuda = k1batch::config_for(K1B_BACKEND_CUDA);
    k1b_context* refused = nullptr;
    EXPECT_EQ(k1b_open(&on_cuda, &refused), cause);
    const Context automatic(k1batch::config_for(K1B_BACKEND_AUTO));
    EXPECT_EQ(automatic.info().device_status, cause);
    EXPECT_TRUE(answers_to(automatic, sample.kind, sample.rows) == sample.answers);
  });
}

}  // namespace
}  // namespace k1b::test
