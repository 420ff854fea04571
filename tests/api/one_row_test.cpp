// The calls that take one row and no context. The scalar engine's tests of verdicts make them too.
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>

#include "programs/generator/ordinary.h"
#include "programs/soak/soak_round.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

TEST(OneRow, MixedRowsAtAnyAlignment) {
  vectors::Random random(1);
  for (size_t round = 0; round < 16; ++round) {
    EXPECT_EQ(tools::soak_round(nullptr, kChecks.at(round % 4), 30, 3, random).disagreements,
              std::vector<std::string>{});
  }
}

TEST(OneRow, ARefusedCallWritesNothing) {
  const uint8_t in[65] = {};
  std::array<uint8_t, 86> out{};
  out.fill(7);
  const auto untouched = out;
  uint8_t* valid = &out[85];
  for (int missing = 0; missing < 4; ++missing) {
    const auto at = [&](int place) { return place == missing ? nullptr : in; };
    uint8_t* verdict = missing == 3 ? nullptr : valid;
    EXPECT_EQ(k1b_ecdsa_verify_one(at(0), at(1), at(2), 33, K1B_HIGH_S_ACCEPT, verdict),
              K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(k1b_schnorr_verify_one(at(0), 1, at(1), at(2), verdict), K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(k1b_tweak_check_one(at(0), at(1), at(2), 0, verdict), K1B_ERROR_NULL_POINTER);
    if (missing == 2) continue;
    EXPECT_EQ(
        k1b_ecdsa_recover_one(at(0), at(1), 0, K1B_HIGH_S_ACCEPT, out.data(), &out[65], verdict),
        K1B_ERROR_NULL_POINTER);
  }
  EXPECT_EQ(k1b_ecdsa_verify_one(in, in, in, 33, 0, valid), K1B_ERROR_HIGH_S_RULE);
  EXPECT_EQ(k1b_ecdsa_recover_one(in, in, 0, 0, out.data(), &out[65], valid),
            K1B_ERROR_HIGH_S_RULE);
  EXPECT_EQ(k1b_schnorr_verify_one(in, K1B_MAX_MESSAGE_SIZE + 1, in, in, valid),
            K1B_ERROR_MESSAGE_TOO_LONG);
  EXPECT_EQ(k1b_get_one_info(nullptr, 0), K1B_ERROR_NULL_POINTER);
  EXPECT_EQ(out, untouched);
}

TEST(OneRow, AnEmptyKeyOrMessageMayBeNullAndASizeIsNotCutShort) {
  vectors::Random random(2);
  const Row schnorr = vectors::signed_row(Check::kSchnorr, random, 32, 0);
  uint8_t valid = 7;
  EXPECT_EQ(
      k1b_schnorr_verify_one(nullptr, 0, schnorr.signature.data(), schnorr.key.data(), &valid),
      K1B_OK);
  EXPECT_EQ(valid, 1);
  const Row row = vectors::signed_row(Check::kEcdsa, random, 33);
  for (const size_t size : {size_t{0}, size_t{33}, (size_t{1} << 32) + 33}) {
    EXPECT_EQ(
        k1b_ecdsa_verify_one(row.digest.data(), row.signature.data(),
                             size == 0 ? nullptr : row.key.data(), size, K1B_HIGH_S_REJECT, &valid),
        K1B_OK);
    EXPECT_EQ(valid, size == 33 ? 1 : 0);
  }
}

TEST(OneRow, InCpp) {
  vectors::Random random(3);
  for (const bool right : {true, false}) {
    Row row = vectors::signed_row(Check::kRecover, random, 65);
    const Answer answer = right ? vectors::recovered(row.key) : Answer{};
    if (!right) std::fill_n(row.signature.begin(), 32, 0);
    k1batch::Key65 key = {1};
    k1batch::Address address = {1};
    EXPECT_EQ(k1batch::ecdsa_verify_one(row.digest, row.signature, row.key, K1B_HIGH_S_REJECT),
              right);
    EXPECT_EQ(k1batch::ecdsa_recover_one(row.digest, row.signature, row.recovery_id,
                                         K1B_HIGH_S_REJECT, &key, &address),
              right);
    EXPECT_TRUE(key == answer.key && address == answer.address);
    row = vectors::signed_row(Check::kSchnorr, random);
    row.message[0] ^= right ? 0 : 1;
    EXPECT_EQ(k1batch::schnorr_verify_one(row.message, row.signature, std::span(row.key).first(32)),
              right);
    row = vectors::signed_row(Check::kTweak, random);
    EXPECT_EQ(k1batch::tweak_check_one(std::span(row.key).first(32), row.tweak, row.output_key,
                                       right ? row.parity : 2),
              right);
  }
  EXPECT_THROW(static_cast<void>(k1batch::tweak_check_one(Bytes(31), Bytes(32), Bytes(32), 0)),
               std::length_error);
}

TEST(OneRow, TheEngineIsIfmaOrScalar) {
  const k1b_engine best = Context(config_of(K1B_BACKEND_CPU)).info().cpu_engine;
  EXPECT_EQ(k1batch::one_info().engine,
            best == K1B_ENGINE_IFMA ? best : k1b_engine{K1B_ENGINE_SCALAR});
  EXPECT_EQ(k1batch::one_info().faults, 0U);
}

// The next three are of the first call, if CTest gives each a process.

TEST(OneRow, ManyThreadsMakeTheFirstCallAtOnce) {
  std::vector<Sample> samples;
  for (size_t i = 0; i < 16; ++i) samples.emplace_back(kChecks.at(i % 4), 20, i);
  std::promise<void> start;
  const std::shared_future<void> started = start.get_future();
  std::vector<std::future<bool>> threads;
  threads.reserve(samples.size());
  for (const Sample& sample : samples) {
    threads.push_back(std::async(std::launch::async, [&, started] {
      started.wait();
      return answers_alone(sample.kind, sample.rows) == sample.answers;
    }));
  }
  start.set_value();
  for (auto& thread : threads) EXPECT_TRUE(thread.get());
  EXPECT_EQ(k1batch::one_info().faults, 0U);
}

TEST(OneRow, AForkDuringTheFirstCallHarmsNeitherProcess) {
  const Sample sample(Check::kRecover, 20);
  const auto expect_right = [&] {
    EXPECT_TRUE(answers_alone(sample.kind, sample.rows) == sample.answers);
    EXPECT_EQ(k1batch::one_info().faults, 0U);
  };
  for (int delay = 0; delay < 4000; delay += 500) {
    expect_in_child([&] {
      auto first = std::async(std::launch::async, [] { return k1batch::one_info(); });
      std::this_thread::sleep_for(std::chrono::microseconds(delay));
      expect_in_child(expect_right);
      first.get();
      expect_right();
    });
  }
}

// Any system call but read, write and exit ends such a process. So it has not waited for a thread.
TEST(OneRow, NoCallNeedsTheSystem) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer does";
  const Sample sample(Check::kRecover, 1);
  const pid_t child = fork();
  if (child == 0) {
    Answer answer;
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) != 0) _exit(2);
    client::call(nullptr, sample.kind, 1, client::views_of(sample.rows[0]), K1B_HIGH_S_ACCEPT,
                 {&answer.valid, {&answer.key, 0}, {&answer.address, 0}});
    syscall(SYS_exit, answer == sample.answers[0] ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 2) GTEST_SKIP() << "no strict seccomp here";
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace k1b::test
