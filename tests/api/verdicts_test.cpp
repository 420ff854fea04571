// The four calls give libsecp256k1's answers.
#include <sys/mman.h>

#include <cstring>

#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"
#include "programs/soak/soak_round.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using vectors::Random;

class Verdicts : public BackendTest {
 protected:
  static std::vector<Row> family(Check kind, std::string_view name, size_t count) {
    Random random(7);
    std::vector<Row> rows;
    for (const vectors::Family& each : vectors::families()) {
      while (each.kind == kind && each.name == name && rows.size() < count)
        rows.push_back(each.make(random));
    }
    return rows;
  }
};
K1B_ON_EACH_ENGINE(Verdicts);

TEST_P(Verdicts, ConstructedRows) {
  for (const Check kind : kChecks) {
    std::vector<Row> rows;
    for (const vectors::Case& each : vectors::constructed_cases(kind, 2, 400))
      rows.push_back(each.row);
    expect_libsecp256k1s_answers(kind, rows);
    if (kind == Check::kEcdsa || kind == Check::kRecover)
      expect_libsecp256k1s_answers(kind, rows, K1B_HIGH_S_REJECT);
  }
}

TEST_P(Verdicts, NoNearMissIsAccepted) {
  Random random(1);
  for (const Check kind : {Check::kEcdsa, Check::kTweak})
    expect_libsecp256k1s_answers(kind, vectors::near_misses(kind, random));
}

// A tweak with the digit j in every window reads entry j of each. The top window is short, so there
// the digits repeat.
TEST_P(Verdicts, EveryEntryOfTheGeneratorsTable) {
  const bool is_real_gpu = GetParam() == K1B_BACKEND_CUDA && !is_stand_in(context());
  // The widths of the real library, or else those that the tests' engines have.
  std::vector widths = has_stand_ins() ? std::vector{10} : std::vector{10, 12, 13};
  if (GetParam() == K1B_BACKEND_CUDA) widths = {is_real_gpu ? 20 : 12};
  for (const int bits : widths) {
    const int top = 255 / bits * bits;
    std::vector<Row> rows;
    for (int64_t j = 1; j <= 1 << (bits - 1); ++j) {
      vectors::Int tweak = vectors::Int(j % (1 << (255 - top))) << top;
      for (int shift = 0; shift < top; shift += bits) tweak = tweak + (vectors::Int(j) << shift);
      rows.push_back(vectors::tweaked_generator(tweak));
    }
    rows.push_back(vectors::tweaked_generator(vectors::n() / 2));  // The top window's last.
    expect_answers(Check::kTweak, rows, std::vector<Answer>(rows.size(), {.valid = 1}));
  }
}

TEST_P(Verdicts, EveryKeyPrefixAtBothLengths) {
  Random random(3);
  std::vector<Row> rows;
  for (int key = 0; key < 4; ++key) {
    Row row = vectors::signed_row(Check::kEcdsa, random, 65);
    for (unsigned i = 0; i < 512; ++i) {
      row.key[0] = static_cast<uint8_t>(i);
      row.key_size = i < 256 ? 33 : 65;
      rows.push_back(row);
    }
  }
  expect_libsecp256k1s_answers(Check::kEcdsa, rows);
}

TEST_P(Verdicts, MixedRowsAtAnyStrideAndAlignment) {
  Random random(4);
  for (const Check kind : kChecks) {
    for (const size_t count :
         {size_t{1}, size_t{33}, size_t{2 * context().info().small_batch_rows + 7}}) {
      const tools::Tally tally =
          tools::soak_round(context().get(), kind, count, 4 + count / 32, random);
      EXPECT_EQ(tally.disagreements, std::vector<std::string>{});
    }
  }
}

TEST_P(Verdicts, RecoveryGivesWhatIsAskedFor) {
  const Sample sample(Check::kRecover, 9);
  const Row& row = sample.rows[0];
  for (unsigned wanted = 0; wanted < 4; ++wanted) {
    std::vector<Answer> expected = sample.answers;
    std::vector<Answer> found(expected.size());
    Bytes valid(found.size());
    const auto out = [&](unsigned bit, auto& field) {
      return k1b_out{(wanted & bit) != 0 ? &field : nullptr, sizeof(Answer)};
    };
    ASSERT_EQ(k1b_ecdsa_recover(context().get(), found.size(), {&row.digest, sizeof row},
                                {&row.signature, sizeof row}, {&row.recovery_id, sizeof row},
                                K1B_HIGH_S_ACCEPT, out(1, found[0].key), out(2, found[0].address),
                                valid.data()),
              K1B_OK);
    for (size_t i = 0; i < found.size(); ++i) {
      found[i].valid = valid[i];
      if ((wanted & 1) == 0) expected[i].key = {};
      if ((wanted & 2) == 0) expected[i].address = {};
    }
    EXPECT_TRUE(found == expected) << wanted;
  }
}

TEST_P(Verdicts, NoAnswerSurvivesFromTheCallBefore) {
  for (const Check kind : kChecks) {
    Random random(5);
    const Row good = vectors::signed_row(kind, random);
    Row bad = good;
    if (kind == Check::kEcdsa) bad.key[0] = 5;
    if (kind != Check::kEcdsa) bad.signature.fill(0xff);
    bad.output_key.fill(0xff);
    for (const Row& row : {good, bad, good}) expect_libsecp256k1s_answers(kind, {row});
  }
}

// Rows share inversions in groups of up to 16, in batches of 1,024 rows a multiprocessor or more.
TEST_P(Verdicts, ABadRowAtAnyPlaceInAGroupSparesItsNeighbours) {
  const std::vector<std::pair<Check, const char*>> spoilers = {
      {Check::kEcdsa, "r or s out of range"}, {Check::kEcdsa, "key x off the curve"},
      {Check::kEcdsa, "u1*G = -u2*Q"},        {Check::kRecover, "r or s out of range"},
      {Check::kRecover, "key at infinity"},   {Check::kSchnorr, "R at infinity"},
      {Check::kSchnorr, "key off the curve"}, {Check::kTweak, "tweak cancels the key"}};
  for (const auto& [kind, name] : spoilers) {
    const std::vector<Row> bad = family(kind, name, 5);
    // 17 is prime to the group's size, so the bad rows visit every place. Then come two whole
    // groups.
    Sample sample = Sample(kind, 2).repeated(17 * 16 + 32);
    for (size_t i = 0; i < sample.rows.size(); ++i) {
      if (i % 17 != 0 && i < size_t{17} * 16) continue;
      sample.rows[i] = bad.at(i % bad.size());
      sample.answers[i] = {};
    }
    sample = sample.repeated(
        std::max<size_t>(sample.rows.size(), 16 * context().info().small_batch_rows));
    EXPECT_TRUE(answers_to(context(), kind, sample.rows) == sample.answers)
        << name_of(kind) << ": " << name;
  }
}

// Keys with edge values lose carries in their tables. The self-test forces a loss in the rest.
TEST_P(Verdicts, ALostCarryIsNoticedAndRedone) {
  const uint64_t before = context().info().redone_rows;
  expect_libsecp256k1s_answers(Check::kEcdsa, family(Check::kEcdsa, "edge key", 100));
  EXPECT_EQ(context().info().redone_rows > before, GetParam() == K1B_BACKEND_CUDA);
}

TEST_P(Verdicts, OrdinaryRowsTakeNoDetour) {
  const auto detours = [] {
    return context().info().detour_rows + context().info().cpu_detour_rows;
  };
  const uint64_t before = detours();
  for (const Check kind : kChecks) {
    const Sample sample(kind, 60);
    expect_answers(kind, sample.rows, sample.answers);
  }
  EXPECT_EQ(detours(), before);
}

TEST_P(Verdicts, SchnorrMessagesOfEveryLength) {
  Random random(6);
  std::vector<Row> rows;
  const auto add = [&](size_t size) {
    rows.push_back(vectors::signed_row(Check::kSchnorr, random, 32, size));
    rows.push_back(rows.back());
    (size == 0 ? rows.back().signature.back() : rows.back().message.back()) ^= 1;
  };
  for (size_t size = 0; size <= 130; ++size) add(size);
  // More of the longest than one slot holds.
  for (int i = 0; i < 16; ++i) add(K1B_MAX_MESSAGE_SIZE);
  const std::vector<Answer> answers = answers_to(context(), Check::kSchnorr, rows);
  for (size_t i = 0; i < rows.size(); ++i)
    EXPECT_EQ(answers[i].valid, 1 - i % 2) << rows[i].message.size();
}

// Each key ends where readable memory does, and is the one key of its call.
TEST_P(Verdicts, NoByteIsReadPastAKeysLength) {
  const size_t page = static_cast<size_t>(getpagesize());
  auto* memory = static_cast<uint8_t*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(memory + page, page, PROT_NONE), 0);
  Random random(8);
  for (const uint32_t size : {33U, 65U, 0U, 1U, 32U, 64U, 66U, ~0U}) {
    const uint32_t readable = size == 33 || size == 65 ? size : 0;
    const Row row = vectors::signed_row(Check::kEcdsa, random, size == 65 ? 65 : 33);
    uint8_t* key = memory + page - readable;
    std::memcpy(key, row.key.data(), readable);
    Bytes valid(3, 7);
    ASSERT_EQ(k1b_ecdsa_verify(context().get(), 3, {&row.digest, 0}, {&row.signature, 0}, {key, 0},
                               {&size, 0}, K1B_HIGH_S_REJECT, valid.data()),
              K1B_OK);
    EXPECT_EQ(valid, Bytes(3, readable != 0 ? 1 : 0)) << size;
  }
  munmap(memory, 2 * page);
}

TEST_P(Verdicts, SelfTestPasses) { EXPECT_EQ(k1b_self_test(context().get()), K1B_OK); }

}  // namespace
}  // namespace k1b::test
