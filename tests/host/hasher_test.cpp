// Keccak in vector lanes, at each width that this CPU has.
#include "lib/ethereum/hasher.h"

#include <gtest/gtest.h>

#include "lib/context/context.h"
#include "programs/generator/hashes.h"
#include "programs/generator/random.h"
#include "tests/support/backend_test.h"
#include "tests/support/hooks.h"

namespace k1b::test {
namespace {

class HasherWidth : public testing::TestWithParam<size_t> {};
INSTANTIATE_TEST_SUITE_P(Of, HasherWidth, testing::Values(1, 4, 8));

TEST_P(HasherWidth, AgreesWithTheReferenceWhereverThePartsMeet) {
  if (GetParam() > ethereum::Hasher::best_width()) GTEST_SKIP() << "this CPU has no such vectors";
  vectors::Random random(1);
  client::Bytes bytes(2000);
  random.fill(bytes);
  std::vector<vectors::Hash> found(1500);
  std::vector<vectors::Hash> expected;
  ethereum::Hasher hasher(GetParam());
  for (vectors::Hash& digest : found) {
    ethereum::Payload payload;
    payload.body = k1batch::bytes_of(
        std::span(bytes).last(random.below(random.pick({4U, 280U, 280U, 2000U}))));
    for (ethereum::Snippet* end : {&payload.head, &payload.tail}) {
      for (size_t i = random.below(12); i > 0; --i) end->put_byte(random.below(256));
    }
    client::Bytes whole(payload.head.data, payload.head.data + payload.head.size);
    std::copy_n(payload.body.data, payload.body.size, std::back_inserter(whole));
    std::copy_n(payload.tail.data, payload.tail.size, std::back_inserter(whole));
    expected.push_back(vectors::keccak(whole));
    hasher.add(payload, digest.data());
  }
  hasher.finish();
  EXPECT_TRUE(found == expected);
}

// Each lane in turn has a bit flipped in its first block, with all at work and with half of them.
TEST_P(HasherWidth, ItsSelfTestSeesEveryLane) {
  const size_t width = GetParam();
  if (width > ethereum::Hasher::best_width()) GTEST_SKIP() << "this CPU has no such vectors";
  EXPECT_TRUE(ethereum::Hasher::passes_self_test(width));
  for (size_t i = 0; i < width + std::min<size_t>(width, 4); ++i) {
    const Strike strike = [&](uint8_t* state, size_t /*size*/) { state[8 * (i % width)] ^= 1; };
    hooks = {.strike_at = i < width ? 0 : 3, .strike = &strike};
    EXPECT_FALSE(ethereum::Hasher::passes_self_test(width)) << i;
  }
  hooks = {};
}

TEST(Hashing, AContextGivesUpLanesThatFailAndTheReferenceHasNone) {
  EXPECT_EQ(Context(k1batch::config_for(K1B_BACKEND_REFERENCE)).get()->hash_width(), 1U);
  if (ethereum::Hasher::best_width() == 1) GTEST_SKIP() << "this CPU has no vectors";
  const Context context(k1batch::config_for(K1B_BACKEND_CPU));
  EXPECT_GT(context.get()->hash_width(), 1U);
  const Strike strike = [](uint8_t* state, size_t /*size*/) { state[0] ^= 1; };
  hooks = {.strike_at = 0, .strike = &strike};  // The hasher's test is first.
  EXPECT_EQ(k1b_self_test(context.get()), K1B_ERROR_SELF_TEST);
  hooks = {};
  EXPECT_EQ(context.get()->hash_width(), 1U);
  EXPECT_EQ(context.info().cpu_faults, 1U);
}

TEST(Keccak, OfOneThreadAgreesAtEveryLengthAndAlignment) {
  vectors::Random random(1);
  alignas(8) std::array<uint8_t, 304> bytes{};
  random.fill(bytes);
  for (size_t start = 0; start < 8; ++start) {
    for (size_t size = 0; size < 290; ++size) {
      const Bytes32 digest = keccak256(&bytes.at(start), static_cast<int>(size));
      ASSERT_EQ(std::bit_cast<vectors::Hash>(digest), vectors::keccak({&bytes.at(start), size}));
    }
  }
}

}  // namespace
}  // namespace k1b::test
