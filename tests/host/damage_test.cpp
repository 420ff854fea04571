// A device that reports success and does wrong: verdicts fail closed.
#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"
#include "tests/support/stand_in_test.h"

namespace k1b::test {
namespace {

class Damage : public StandInTest {
 protected:
  void SetUp() override { bounds_may_break = true; }

  // Opens a sound device, lets `damage` set its hooks, and judges the rows. Expects the right
  // answers or none, and returns the status.
  static k1b_status run(const Sample& sample, const std::function<void()>& damage) {
    reset_stand_in();
    k1b_config config = k1batch::config_for(K1B_BACKEND_CUDA);
    config.threads = 1;
    const Context context(config);
    damage();
    std::vector<Answer> answers;
    const k1b_status status =
        judge(context.get(), sample.kind, sample.rows, K1B_HIGH_S_ACCEPT, answers);
    EXPECT_TRUE(answers ==
                (status == K1B_OK ? sample.answers : std::vector<Answer>(answers.size())));
    return status;
  }

  // The same for one good transaction, and a hook that runs before each step.
  static k1b_status run_transaction(const std::function<void(Launch&, const Chunk&)>& damage) {
    reset_stand_in();
    const Context context(k1batch::config_for(K1B_BACKEND_CUDA));
    vectors::Random random(1);
    auto transaction = vectors::Transaction::random(random, 2, 1, 5);
    transaction.sign(random);
    const Bytes encoded = transaction.encode();
    const k1b_bytes bytes = k1batch::bytes_of(encoded);
    uint8_t valid = 0;
    stand_in().before_launch = damage;
    const k1b_status status = k1b_ethereum_senders_of(context.get(), 1, &bytes, 1,
                                                      K1B_HIGH_S_REJECT, {}, &valid, nullptr);
    EXPECT_EQ(valid == 1, status == K1B_OK);
    return status;
  }

  static Sample malformed(Check kind) {
    Sample sample(kind, 1);
    sample.rows[0].signature.fill(0xff);
    sample.answers[0] = {};
    return sample;
  }

  // Flips a bit of one word of the first job, after a step.
  template <class Word>
  static auto flip(Step step, Word word, unsigned bit) {
    return [=] {
      stand_in().after_launch = [=](const Launch& launch, const Chunk& chunk) {
        if (launch.step == step) reinterpret_cast<uint32_t&>(word(chunk)) ^= 1U << bit;
      };
    };
  }
};

TEST_F(Damage, AnyBitOfARowsStateIsAFault) {
  const auto state = [](const Chunk& chunk) -> auto& { return chunk.jobs[0].state; };
  for (unsigned bit = 0; bit < 32; ++bit) {
    const Check kind = kChecks.at(bit % 3);
    for (const Step step : {Step::kPose, Step::kPairedMultiply}) {
      EXPECT_EQ(run(malformed(kind), flip(step, state, bit)), K1B_ERROR_DEVICE_FAULT) << bit;
      EXPECT_EQ(run(Sample(kind, 1), flip(step, state, bit)), K1B_ERROR_DEVICE_FAULT) << bit;
    }
  }
}

TEST_F(Damage, NoBitOfItsGoalExcusesAWrongParity) {
  const auto goal = [](const Chunk& chunk) -> auto& { return chunk.jobs[0].problem.goal; };
  Sample sample(Check::kTweak, 1);
  sample.rows[0].parity ^= 1;
  sample.answers[0] = {};
  for (unsigned bit = 0; bit < 32; ++bit) {
    EXPECT_EQ(run(sample, flip(Step::kPose, goal, bit)), K1B_ERROR_DEVICE_FAULT) << bit;
  }
}

TEST_F(Damage, NoBitOfAResultChangesItsVerdict) {
  const auto verdict = [](const Chunk& chunk) -> auto& { return chunk.results[0]; };
  for (const Sample& sample : {malformed(Check::kEcdsa), Sample(Check::kEcdsa, 1)}) {
    for (unsigned bit = 0; bit < 32; ++bit) {
      const bool only_counts_detours = bit < 2;
      EXPECT_EQ(run(sample, flip(Step::kSpreadFinish, verdict, bit)) == K1B_OK,
                only_counts_detours);
    }
  }
}

// The ladder goes on from the wrong quotient, and its conclusion must not replace the fault.
TEST_F(Damage, AWrongInverseIsAFaultInTheThroughputKernels) {
  const auto inverse = [](const Chunk& chunk) -> auto& { return chunk.jobs[0].inverse_divisor; };
  for (const Check kind : {Check::kEcdsa, Check::kRecover}) {
    EXPECT_EQ(run(Sample(kind, 1).repeated(kMaxBlock), flip(Step::kInvertDivisors, inverse, 5)),
              K1B_ERROR_DEVICE_FAULT);
  }
}

// Its bytes could name any address for a message.
TEST_F(Damage, ARowWithAnotherTicketIsNeverParsed) {
  State state = State::kPosed;
  const auto spoil_ticket = [&] {
    stand_in().before_launch = [&](const Launch& launch, const Chunk& chunk) {
      if (launch.step == Step::kPose) ++*const_cast<uint8_t*>(chunk.rows);
      if (launch.step == Step::kSpreadPrepare) state = chunk.jobs[0].state;
    };
  };
  EXPECT_EQ(run(Sample(Check::kSchnorr, 1), spoil_ticket), K1B_ERROR_STALE_OUTPUT);
  EXPECT_EQ(state, State::kDamaged);
}

TEST_F(Damage, ATransactionWithAnotherTicketIsNeverDecoded) {
  for (const bool spoiled : {false, true}) {
    bool decoded = spoiled;
    const k1b_status status = run_transaction([&](const Launch& launch, const Chunk& chunk) {
      auto& header = *reinterpret_cast<RowHeader*>(chunk.rows);
      if (launch.step == Step::kDecode && spoiled) ++header.ticket;
      if (launch.step == Step::kPose) decoded = !header.is_transaction;
    });
    EXPECT_EQ(status, spoiled ? K1B_ERROR_STALE_OUTPUT : K1B_OK);
    EXPECT_NE(decoded, spoiled);
  }
}

// Its row would read as a bad signature.
TEST_F(Damage, ATransactionThatWasNotDecodedIsNoticed) {
  const auto skip_decoding = [](Launch& launch, const Chunk& /*chunk*/) {
    if (launch.step == Step::kDecode) launch.threads = 0;
  };
  EXPECT_EQ(run_transaction(skip_decoding), K1B_ERROR_STALE_OUTPUT);
}

// The paired kernel has two threads a row in every role, and two of its roles need only one.
TEST_F(Damage, NoThreadTouchesAJobPastItsChunk) {
  Ticket before = 0;
  Ticket after = 1;
  const auto watch = [&] {
    stand_in().after_launch = [&](const Launch& launch, const Chunk& chunk) {
      (launch.step == Step::kPose ? before : after) = chunk.jobs[chunk.count].final_ticket();
    };
  };
  EXPECT_EQ(run(Sample(Check::kEcdsa, 1), watch), K1B_OK);
  EXPECT_EQ(before, after);
}

TEST_F(Damage, AutoRedoesARowThatFailsItsSelfCheck) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_AUTO);
  config.gpu_min_rows = 1;
  const Context context(config);
  flip(
      Step::kPairedMultiply,
      [](const Chunk& chunk) -> auto& { return chunk.jobs[0].generator_part; }, 9)();
  const Sample sample(Check::kRecover, 3);
  EXPECT_TRUE(answers_to(context, sample.kind, sample.rows) == sample.answers);
  EXPECT_EQ(context.info().device_status, K1B_ERROR_DEVICE_FAULT);
  EXPECT_EQ(context.info().cpu_rows, 3U);
}

TEST_F(Damage, TheSelfTestNoticesARareRowThatTakesTheUsualPath) {
  const Context context(k1batch::config_for(K1B_BACKEND_CUDA));
  stand_in().after_launch = [](const Launch& launch, const Chunk& chunk) {
    if (launch.step == Step::kPose) chunk.jobs[0].force_loss = 0;
  };
  EXPECT_EQ(k1b_self_test(context.get()), K1B_ERROR_SELF_TEST);
}

TEST_F(Damage, ARoleThatDidNotRunIsNoticed) {
  for (const Step step : {Step::kSpreadPrepare, Step::kPairedMultiply}) {
    const auto drop_last_role = [=] {
      stand_in().before_launch = [=](Launch& launch, const Chunk& /*chunk*/) {
        if (launch.step == step) --launch.roles;
      };
    };
    EXPECT_EQ(run(Sample(Check::kRecover, 3), drop_last_role), K1B_ERROR_STALE_OUTPUT);
  }
}

}  // namespace
}  // namespace k1b::test
