// The C API on any system, in a build without CUDA and libsecp256k1. It reads the file "recording",
// and also gives the other tests of the API their samples from there.
#include <cfenv>
#include <fstream>
#include <future>

#include "tests/portable/recording.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

const Recording& recording() {
  static const Recording all = [] {
    std::ifstream file("recording", std::ios::binary);
    file.exceptions(std::ios::failbit);
    Recording read;
    read.transfer([&](void* bytes, size_t size) {
      file.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size));
    });
    return read;
  }();
  return all;
}

class Recorded : public BackendTest {};
INSTANTIATE_TEST_SUITE_P(On, Recorded, testing::Values(kOnScalar, kOnAvx2, kOnIfma), backend_name);

TEST_P(Recorded, RowsTogetherAndAlone) {
  for (const auto* set : {&recording().ordinary, &recording().hard}) {
    for (const Check kind : kChecks) {
      const Recording::Rows& each = set->at(static_cast<size_t>(kind));
      expect_answers(kind, each.rows, each.answers);
      EXPECT_TRUE(answers_to(context(), kind, each.rows, K1B_HIGH_S_REJECT) == each.low_answers);
    }
  }
  EXPECT_TRUE(senders_of(context(), recording().transactions) == recording().senders);
  EXPECT_EQ(k1b_self_test(context().get()), K1B_OK);
}

// Windows aligns a stack to 16 bytes, and GCC may take it for more.
TEST_P(Recorded, FromEachDepthOfTheStack) {
  k1b_config config = config_of(GetParam());
  config.threads = 1;
  const auto below = [&](size_t bytes) __attribute__((noinline)) {
    void* volatile gap = __builtin_alloca(bytes);
    const Context own(config);
    for (const Check kind : kChecks) {
      const Sample sample(kind, 17);
      EXPECT_TRUE(answers_to(own, kind, sample.rows) == sample.answers);
      EXPECT_TRUE(answers_alone(kind, sample.rows) == sample.answers);
    }
    EXPECT_TRUE(senders_of(own, recording().transactions) == recording().senders);
    EXPECT_EQ(own.info().cpu_faults, 0U);
    return reinterpret_cast<uintptr_t>(gap) % 64 / 16;
  };
  unsigned seen = 0;
  for (size_t bytes = 16; bytes <= 64; bytes += 16) seen |= 1U << below(bytes);
  EXPECT_EQ(seen, 15U);
}

TEST_P(Recorded, WhateverTheCallerRounds) {
  const Sample sample(Check::kEcdsa, 64);
  std::fesetround(FE_UPWARD);
  const bool right = answers_to(context(), sample.kind, sample.rows) == sample.answers;
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(right);
}

TEST_P(Recorded, ManyThreadsShareCallsAndBatches) {
  const Context& shared = context();
  const auto work = [&](Check kind, size_t count) {
    const Sample sample(kind, count, count);
    const Batch batch(shared);
    for (int round = 0; round < 10; ++round) {
      EXPECT_TRUE(answers_to(shared, kind, sample.rows) == sample.answers);
      batch.clear();
      for (const Row& row : sample.rows) add_row(batch, kind, row);
      k1b_status called = K1B_ERROR_INTERNAL;
      const auto done = [&](k1b_status status) { called = status; };
      batch.submit(done);
      batch.wait();
      EXPECT_EQ(called, K1B_OK);
      for (size_t i = 0; i < count; ++i) EXPECT_TRUE(answer_of(batch, i) == sample.answers[i]);
    }
  };
  std::vector<std::future<void>> threads;
  for (size_t i = 0; i < 16; ++i)
    threads.push_back(std::async(std::launch::async, work, kChecks.at(i % 4), 1 + i * i));
  for (std::future<void>& each : threads) each.get();
}

TEST(Absent, EachPartIsAnErrorThatNamesIt) {
  const auto error_of = [](k1b_backend backend, k1b_engine engine) {
    k1b_config config = k1batch::config_for(backend);
    config.max_cpu_engine = engine;
    k1b_context* context = nullptr;
    return std::string(k1b_status_string(k1b_open(&config, &context)));
  };
  EXPECT_TRUE(error_of(K1B_BACKEND_CUDA, K1B_ENGINE_BEST).ends_with("no CUDA backend"));
  EXPECT_TRUE(error_of(K1B_BACKEND_REFERENCE, K1B_ENGINE_BEST).ends_with("no reference backend"));
  EXPECT_NE(error_of(K1B_BACKEND_CPU, K1B_ENGINE_LIBSECP256K1).find("no libsecp256k1"),
            std::string::npos);
}

}  // namespace

Sample::Sample(Check its_kind, size_t count, uint64_t seed) : kind(its_kind) {
  const Recording::Rows& all = recording().ordinary.at(static_cast<size_t>(kind));
  for (size_t i = 3 * seed; rows.size() < count; ++i) {
    rows.push_back(all.rows[i % all.rows.size()]);
    answers.push_back(all.answers[i % all.rows.size()]);
  }
}

}  // namespace k1b::test
