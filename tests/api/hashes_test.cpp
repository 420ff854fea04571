// Keccak-256 of any bytes, and transactions' hashes.
#include "programs/generator/hashes.h"

#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

class Hashes : public BackendTest {};
INSTANTIATE_TEST_SUITE_P(On, Hashes, testing::Values(kOnScalar, kOnAvx2, kOnIfma), backend_name);

TEST_P(Hashes, OfEveryLengthInCallsOfAnySize) {
  vectors::Random random(1);
  std::vector<Bytes> items;
  std::vector<k1batch::Hash> expected;
  for (size_t i = 0; i < 700; ++i) {
    random.fill(items.emplace_back(i % 300 == 299 ? 20'000 : i));
    expected.push_back(vectors::keccak(items.back()));
  }
  const std::vector<k1b_bytes> views = k1batch::bytes_of_each(items);
  for (const size_t count : {0U, 1U, 3U, 9U, 700U}) {
    std::vector<k1batch::Hash> found(count);
    context().keccak256(std::span(views).first(count), found);
    EXPECT_TRUE(std::ranges::equal(found, std::span(expected).first(count))) << count;
  }
}

TEST_P(Hashes, OnlyASidecarIsLeftOutOfATransactions) {
  const auto hash_of = [](const Bytes& transaction) {
    k1batch::Hash hash{};
    context().ethereum_hashes(std::array{k1batch::bytes_of(transaction)}, {&hash, 1});
    return hash;
  };
  for (const vectors::TransactionCase& each : vectors::transaction_cases(1, 5))
    EXPECT_EQ(hash_of(each.bytes), vectors::keccak(each.bytes)) << each.name;
  for (const Bytes& odd : {Bytes{}, Bytes{3}, Bytes{3, 0xc1, 0xc0}, Bytes{0x7e, 0xc0}})
    EXPECT_EQ(hash_of(odd), vectors::keccak(odd));

  vectors::Random random(2);
  const vectors::Rlp none = vectors::Rlp::list_of({});
  for (const size_t data_size : {0U, 300U, 70'000U}) {
    auto blob = vectors::Transaction::random(random, 3, 1, data_size);
    blob.sign(random);
    const k1batch::Hash bare = vectors::keccak(blob.encode());
    EXPECT_EQ(hash_of(blob.encode_with({none, none, none})), bare);
    EXPECT_EQ(hash_of(blob.encode_with({vectors::Rlp::integer(1), none, none, none})), bare);
  }
}

TEST_P(Hashes, ARefusedCallWritesNothing) {
  const k1b_bytes items[] = {{}, {nullptr, 1}};
  Bytes digests(64, 7);
  for (const auto call : {k1b_keccak256, k1b_ethereum_hashes}) {
    EXPECT_EQ(call(nullptr, 1, items, {digests.data(), 32}), K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(call(context().get(), 1, nullptr, {digests.data(), 32}), K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(call(context().get(), 2, items, {digests.data(), 32}), K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(call(context().get(), 1, items, {}), K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(call(context().get(), 1, items, {digests.data(), 31}), K1B_ERROR_SHORT_STRIDE);
    EXPECT_EQ(call(context().get(), 0, nullptr, {}), K1B_OK);
  }
  EXPECT_EQ(digests, Bytes(64, 7));
}

}  // namespace
}  // namespace k1b::test
