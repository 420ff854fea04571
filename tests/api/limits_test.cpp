// The library in a process that pins, limits, cancels and signals its threads.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <cfenv>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <set>
#include <thread>

#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using namespace std::chrono_literals;

std::set<pid_t> thread_ids() {
  std::set<pid_t> ids;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    ids.insert(std::stoi(task.path().filename()));
  }
  return ids;
}

bool blocks(pid_t thread, int signal) {
  std::ifstream status("/proc/self/task/" + std::to_string(thread) + "/status");
  for (std::string word; status >> word && word != "SigBlk:";) {
  }
  uint64_t mask = 0;
  status >> std::hex >> mask;
  return (mask >> (signal - 1) & 1) != 0;
}

int cpu_count(pid_t thread) {
  cpu_set_t cpus = {};
  sched_getaffinity(thread, sizeof cpus, &cpus);
  return CPU_COUNT(&cpus);
}

// Runs `work` on a plain POSIX thread, and gives what pthread_join does.
void* on_thread(std::function<void()> work, Bytes& stack) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  const auto body = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  void* result = nullptr;
  EXPECT_EQ(pthread_create(&thread, &attributes, body, &work), 0);
  pthread_join(thread, &result);
  pthread_attr_destroy(&attributes);
  return result;
}

class Limits : public BackendTest {};
K1B_ON_EACH_BACKEND(Limits);

// The driver's threads start once, so only a process of its own shows them. CTest gives it one.
class OwnThreads : public testing::TestWithParam<k1b_backend> {};
K1B_ON_EACH_BACKEND(OwnThreads);

TEST_P(OwnThreads, BlockSignalsAndShedTheOpenersPin) {
  const uint64_t usual = Context(k1batch::config_for(K1B_BACKEND_CPU)).info().threads;
  const k1b_status status = std::async(std::launch::async, [&] {
                              cpu_set_t one = {};
                              CPU_SET(static_cast<size_t>(sched_getcpu()), &one);
                              EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
                              const std::set<pid_t> before = thread_ids();
                              const k1b_config config = config_of(GetParam());
                              k1b_context* context = nullptr;
                              const k1b_status opened = k1b_open(&config, &context);
                              if (opened != K1B_OK) return opened;
                              k1b_info info;
                              EXPECT_EQ(k1b_get_info(context, &info, sizeof info), K1B_OK);
                              EXPECT_EQ(info.threads, usual);
                              std::this_thread::sleep_for(200ms);
                              for (const pid_t thread : thread_ids()) {
                                if (before.contains(thread)) continue;
                                EXPECT_TRUE(blocks(thread, SIGTERM));
                                EXPECT_EQ(cpu_count(thread), cpu_count(getpid()));
                              }
                              EXPECT_FALSE(blocks(gettid(), SIGTERM));
                              EXPECT_EQ(cpu_count(0), 1);
                              k1b_close(context);
                              return opened;
                            }).get();
  if (means_no_gpu(status)) GTEST_SKIP() << k1b_status_string(status);
  EXPECT_EQ(status, K1B_OK);
}

TEST(TaskLimit, TheDefaultGoesOnWithTheThreadsThatStart) {
  const Sample sample(Check::kEcdsa, 40);
  expect_in_child([&] {
    const rlimit none = {1, 1};
    ASSERT_TRUE(getuid() != 0 || setuid(65534) == 0);  // The limit does not bind root.
    ASSERT_EQ(setrlimit(RLIMIT_NPROC, &none), 0);
    k1b_config config = k1batch::config_for(K1B_BACKEND_AUTO);
    const Context context(config);
    EXPECT_EQ(context.info().threads, 1U);
    EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
    config.threads = 2;
    k1b_context* refused = nullptr;
    EXPECT_EQ(k1b_open(&config, &refused), K1B_ERROR_THREADS);
  });
}

// Gives `answer` to a system call whose second argument is at most `most`.
void filter(uint32_t call, uint32_t most, uint32_t answer) {
  sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
                         BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
                         BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, most, 1, 0),
                         BPF_STMT(BPF_RET | BPF_K, answer),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program = {std::size(steps), steps};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

TEST(Sandbox, NoAffinityIsSetThatNeedNotChange) {
  expect_in_child([] {
    filter(SYS_sched_setaffinity, UINT32_MAX, SECCOMP_RET_KILL_PROCESS);
    const Context context(k1batch::config_for(K1B_BACKEND_CPU));
    const Batch batch(context);
  });
}

// Beside a busy thread, a yield lasts for milliseconds.
TEST_P(Limits, ACallNeverYields) {
  if (GetParam() == K1B_BACKEND_CUDA && !is_stand_in(context())) GTEST_SKIP() << "the driver may";
  if (kSanitized) GTEST_SKIP() << "the sanitizer does";
  const Sample sample =
      Sample(Check::kTweak, 3).repeated(2 * context().info().small_batch_rows + 200);
  std::jthread([&] {
    filter(SYS_sched_yield, UINT32_MAX, SECCOMP_RET_KILL_PROCESS);
    for (int i = 0; i < 5; ++i)
      EXPECT_TRUE(answers_to(context(), sample.kind, sample.rows) == sample.answers);
  }).join();
}

// Linux refuses a set that is too small for all the CPUs that the machine could have.
TEST(Sandbox, AMachineWithOver1024PossibleCpusGivesTheProcesssOwn) {
  if (kSanitized) GTEST_SKIP() << "the sanitizer itself asks with a small set";
  const auto threads = [] { return Context(k1batch::config_for(K1B_BACKEND_CPU)).info().threads; };
  const uint64_t usual = threads();
  expect_in_child([&] {
    filter(SYS_sched_getaffinity, sizeof(cpu_set_t), SECCOMP_RET_ERRNO | EINVAL);
    EXPECT_EQ(threads(), usual);
  });
}

// The driver does not survive fork(), so this too needs a process that has not used it.
TEST_P(OwnThreads, LeaveOneForBatchesUnderAnyLimitOnTasks) {
  if (getuid() != 0) GTEST_SKIP() << "only root can become a user who has no other tasks";
  const Sample sample(Check::kEcdsa, 1);
  for (rlim_t tasks = 2; tasks <= 13; tasks += tasks < 5 ? 1 : 2) {
    expect_in_child([&] {
      const rlimit limit = {tasks, tasks};
      ASSERT_EQ(setuid(static_cast<uid_t>(100'000 + getpid())), 0);
      ASSERT_EQ(setrlimit(RLIMIT_NPROC, &limit), 0);
      const Context context(
          k1batch::config_for(GetParam() == K1B_BACKEND_CPU ? K1B_BACKEND_CPU : K1B_BACKEND_AUTO));
      k1b_batch* batch = nullptr;
      ASSERT_EQ(k1b_batch_create(context.get(), &batch), K1B_OK) << tasks;
      client::add(batch, sample.kind, sample.rows[0], K1B_HIGH_S_ACCEPT, nullptr);
      EXPECT_EQ(k1b_batch_submit(batch, nullptr, nullptr), K1B_OK);
      EXPECT_EQ(k1b_batch_wait(batch), K1B_OK);
      k1b_batch_destroy(batch);
    });
  }
}

TEST_P(Limits, ACancellationWaitsUntilTheCallHasReturned) {
  const Sample sample = Sample(Check::kTweak, 5).repeated(300);
  k1b_config config = config_of(GetParam());
  config.threads = 3;
  std::vector<Answer> answers;
  k1b_status status = K1B_ERROR_INTERNAL;
  // The cancellation is pending from the start, so any cancellation point would act on it.
  const auto work = [&] {
    pthread_cancel(pthread_self());
    k1b_context* context = nullptr;
    status = k1b_open(&config, &context);
    for (int i = 0; i < 5 && status == K1B_OK; ++i) {
      status = judge(context, sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, answers);
    }
    k1b_batch* batch = nullptr;
    if (status == K1B_OK) status = k1b_batch_create(context, &batch);
    client::add(batch, sample.kind, sample.rows[0], K1B_HIGH_S_ACCEPT, nullptr);
    for (const bool wait : {true, false}) {  // The second time, k1b_batch_destroy waits.
      const auto sleep = [](void* /*user*/, k1b_status /*status*/) {
        std::this_thread::sleep_for(5ms);
      };
      if (status == K1B_OK) status = k1b_batch_submit(batch, sleep, nullptr);
      if (status == K1B_OK && wait) status = k1b_batch_wait(batch);
    }
    k1b_batch_destroy(batch);
    k1b_close(context);
    pthread_testcancel();
  };
  Bytes stack(4 << 20);
  EXPECT_EQ(on_thread(work, stack), PTHREAD_CANCELED);
  EXPECT_EQ(status, K1B_OK);
  EXPECT_TRUE(answers == sample.answers);
}

TEST_P(Limits, AnIdleContextUsesNoCpu) {
  const Sample sample(Check::kEcdsa, 3);
  const Batch batch(context());
  add_row(batch, sample.kind, sample.rows[0]);
  ASSERT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_OK);
  ASSERT_EQ(k1b_batch_wait(batch.get()), K1B_OK);
  expect_answers(sample.kind, sample.rows, sample.answers);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(500ms);
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 200);
}

class Guests : public BackendTest {};
K1B_ON_EACH_ENGINE(Guests);

TEST_P(Guests, TheCallersFloatingPointStateChangesNothingAndIsLeftAsFound) {
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    const Sample sample(kChecks.at(static_cast<size_t>(rounding) % 3), 20);
    std::fenv_t before;
    std::feholdexcept(&before);
    std::fesetround(rounding);
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept();
    const std::vector<Answer> answers = answers_to(context(), sample.kind, sample.rows);
    // A new context's threads and table start from this thread's state.
    const Context fresh(config_of(GetParam()));
    const std::vector<Answer> more = answers_to(fresh, sample.kind, sample.repeated(100).rows);
    const std::array state = {std::fegetround(), std::fetestexcept(FE_ALL_EXCEPT), fegetexcept()};
    fedisableexcept(FE_ALL_EXCEPT);
    const volatile double tiny = rounding == FE_UPWARD ? 1e-30 : -1e-30;
    const volatile double sum = 1 + tiny;
    std::fesetenv(&before);
    EXPECT_EQ(state, (std::array{rounding, 0, traps}));
    EXPECT_NE(sum, 1);
    EXPECT_TRUE(answers == sample.answers && more == sample.repeated(100).answers);
    EXPECT_EQ(fresh.info().cpu_faults, 0U);
  }
}

}  // namespace
}  // namespace k1b::test
