// Keccak in vector lanes, at each width that this CPU has.
#include "lib/ethereum/hasher.h"

#include <gtest/gtest.h>

#include "k1batch.hpp"
#include "programs/generator/hashes.h"
#include "programs/generator/random.h"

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
