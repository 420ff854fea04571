// The stack that k1batch.h asks for, on real threads of that size.
#include <sys/mman.h>

#include <csignal>
#include <map>
#include <thread>

#include "programs/generator/constructed.h"
#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

constexpr size_t kStatedStack = 32 << 10;

// A frame that holds the registers of AVX-512, and a small handler.
constexpr size_t kRoomForASignal = 4 << 10;

// Runs `work` on a thread with this much stack, of which the system takes the thread's own data.
// Returns how much was never touched.
size_t spare_after(size_t size, std::function<void()> work, bool with_signals) {
  constexpr size_t kGuard = 1 << 20;
  auto* memory = static_cast<uint8_t*>(
      mmap(nullptr, kGuard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const std::span stack(memory + kGuard, size);
  EXPECT_EQ(mprotect(stack.data(), size, PROT_READ | PROT_WRITE), 0);
  std::ranges::fill(stack, 0xa5);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  EXPECT_EQ(pthread_attr_setstack(&attributes, stack.data(), size), 0);
  const auto body = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  static_cast<void>(std::signal(SIGUSR1, [](int /*number*/) {}));
  pthread_t thread{};
  EXPECT_EQ(pthread_create(&thread, &attributes, body, &work), 0);
  while (pthread_tryjoin_np(thread, nullptr) != 0) {
    if (with_signals) pthread_kill(thread, SIGUSR1);
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  pthread_attr_destroy(&attributes);
  const auto spare =
      std::ranges::find_if(stack, [](uint8_t byte) { return byte != 0xa5; }) - stack.begin();
  munmap(memory, kGuard + size);
  return static_cast<size_t>(spare);
}

// Signals may miss the deepest moment, so it also measures the room for one.
void expect_to_fit(const std::string& name, const std::function<void()>& work,
                   size_t size = kStatedStack) {
  const size_t spare = spare_after(size, work, false);
  testing::Test::RecordProperty(name + " on " + std::to_string(size), static_cast<int>(spare));
  EXPECT_GE(spare, kRoomForASignal) << name;
  spare_after(size, work, true);
}

// Ordinary rows, and rows for every rare path.
const Sample& of_all_sorts(Check kind) {
  static std::map<Check, Sample> made;
  Sample& sample = made.try_emplace(kind, kind, 8).first->second;
  if (sample.rows.size() > 8) return sample;
  for (const vectors::Case& each : vectors::constructed_cases(kind, 1, 60)) {
    sample.rows.push_back(each.row);
    sample.answers.push_back(vectors::ask_libsecp256k1(kind, each.row));
  }
  return sample;
}

class Stack : public BackendTest {
 protected:
  // It opens no context, so that a small thread is the first to.
  void SetUp() override {
    if (kSanitized) GTEST_SKIP() << "this build needs more stack";
  }
  void TearDown() override {}

  static void expect_calls_to_fit(k1b_context* context, size_t stack) {
    for (const Check kind : kChecks) {
      const Sample& all = of_all_sorts(kind);
      for (const size_t count : {size_t{1}, size_t{3}, all.rows.size(), size_t{300}}) {
        const Sample sample = all.repeated(count);
        std::vector<Answer> answers;
        expect_to_fit(
            name_of(kind) + std::to_string(count),
            [&] { judge(context, kind, sample.rows, K1B_HIGH_S_ACCEPT, answers); }, stack);
        EXPECT_TRUE(answers == sample.answers);
      }
    }
  }

  static void expect_senders_to_fit(k1b_context* context, size_t stack) {
    vectors::Random random(1);
    client::Transactions all;
    for (const size_t size : {10U, 3000U, 20'000U, 10U, 10U, 10U, 10U, 10U, 10U}) {
      auto transaction = vectors::Transaction::random(random, 2, 1, size);
      transaction.sign(random);
      all.add(transaction.encode());
      Bytes valid(all.size());
      Bytes addresses(20 * all.size());
      expect_to_fit(
          "senders" + std::to_string(all.size()),
          [&] {
            k1b_ethereum_senders(context, all.size(), all.bytes.data(), all.offsets.data(), 1,
                                 K1B_HIGH_S_REJECT, {addresses.data(), 20}, valid.data(), nullptr);
          },
          stack);
      EXPECT_EQ(valid, Bytes(all.size(), 1));
    }
    const std::vector<k1b_bytes> items(9, k1batch::bytes_of(all[1]));
    Bytes hashes(32 * items.size());
    k1b_status status = K1B_ERROR_INTERNAL;
    expect_to_fit(
        "hashes",
        [&] {
          status = k1b_ethereum_hashes(context, items.size(), items.data(), {hashes.data(), 32});
        },
        stack);
    EXPECT_EQ(status, K1B_OK);
  }

  static void expect_a_batch_to_fit(k1b_context* context) {
    const Sample& sample = of_all_sorts(Check::kRecover);
    vectors::Random random(1);
    auto transaction = vectors::Transaction::random(random, 2, 1, 20'000);
    transaction.sign(random);
    Bytes long_item = transaction.encode();
    k1b_status status = K1B_ERROR_INTERNAL;
    expect_to_fit("batch", [&] {
      k1b_batch* batch = nullptr;
      k1b_batch_create(context, &batch);
      for (const Row& row : sample.rows)
        client::add(batch, sample.kind, row, K1B_HIGH_S_ACCEPT, nullptr);
      k1b_batch_add_transaction(batch, {long_item.data(), long_item.size()}, 1, K1B_HIGH_S_REJECT,
                                nullptr, nullptr);
      EXPECT_EQ(k1b_batch_result(batch, 0, long_item.data(), nullptr, nullptr),
                K1B_ERROR_BATCH_NOT_FINISHED);
      k1b_batch_submit(batch, nullptr, nullptr);
      status = k1b_batch_wait(batch);
      k1b_batch_destroy(batch);
    });
    EXPECT_EQ(status, K1B_OK);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Stack,
                         testing::Values(K1B_BACKEND_AUTO, K1B_BACKEND_CUDA, K1B_BACKEND_REFERENCE,
                                         kOnScalar, kOnAvx2, kOnIfma),
                         backend_name);

TEST_P(Stack, EveryCallOnAContextFits) {
  const k1b_config config = config_of(GetParam());
  k1b_context* context = nullptr;
  k1b_status status = K1B_OK;
  expect_to_fit("open", [&] {
    k1b_close(context);
    status = k1b_open(&config, &context);
  });
  if (means_no_gpu(status)) GTEST_SKIP() << k1b_status_string(status);
  ASSERT_EQ(status, K1B_OK);
  const std::unique_ptr<k1b_context, decltype(&k1b_close)> owner(context, k1b_close);
  k1b_info info;
  ASSERT_EQ(k1b_get_info(context, &info, sizeof info), K1B_OK);
  if (GetParam() >= kOnScalar && info.cpu_engine != config.max_cpu_engine)
    GTEST_SKIP() << "this CPU lacks the engine";
  expect_to_fit("self_test", [&] { status = k1b_self_test(context); });
  EXPECT_EQ(status, K1B_OK);
  // The least stack on which the work stays is somewhere among these.
  for (size_t size = kStatedStack; size <= 2 * kStatedStack; size += 4096) {
    expect_calls_to_fit(context, size);
    expect_senders_to_fit(context, size);
  }
  expect_a_batch_to_fit(context);
  expect_to_fit("close", [&] {
    k1b_context* another = nullptr;
    k1b_open(&config, &another);
    k1b_close(another);
  });
}

TEST(StackAlone, EveryOneRowCallFits) {
  if (kSanitized) GTEST_SKIP() << "this build needs more stack";
  for (const Check kind : kChecks) {
    const Sample& sample = of_all_sorts(kind);
    std::vector<Answer> answers;
    expect_to_fit(
        name_of(kind), [&] { answers = answers_alone(kind, sample.rows); }, K1B_ONE_ROW_STACK);
    EXPECT_TRUE(answers == sample.answers);
  }
}

}  // namespace
}  // namespace k1b::test
