// k1b_ethereum_senders, on seeded transactions whose senders are known from signing them.
#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using client::Sender;
using client::Transactions;
using vectors::Int;
using vectors::Random;
using vectors::Rlp;
using vectors::Transaction;

class Senders : public BackendTest {
 protected:
  static Sender sender_of(const Bytes& transaction, k1b_high_s high_s = K1B_HIGH_S_REJECT) {
    Transactions one;
    one.add(transaction);
    return senders_of(context(), one, 1, high_s).at(0);
  }

  Random random_{1};
};
K1B_ON_EACH_ENGINE(Senders);

TEST_P(Senders, EveryTypeAndEveryRefusalOnEveryChain) {
  const size_t small = context().info().small_batch_rows;
  for (const uint64_t chain_id :
       {uint64_t{1}, uint64_t{0}, uint64_t{127}, uint64_t{128}, UINT64_MAX}) {
    const auto cases = vectors::transaction_cases(chain_id, 108, chain_id);
    Transactions all;
    const size_t count = chain_id == 1 ? std::max(3 * small, cases.size()) : cases.size();
    while (all.size() < count) all.add(cases[all.size() % cases.size()].bytes);
    const std::vector<Sender> found = senders_of(context(), all, chain_id);
    for (size_t i = 0; i < count; ++i) {
      const vectors::TransactionCase& each = cases[i % cases.size()];
      ASSERT_EQ(found[i].reason, each.sender.reason) << each.name << " on chain " << chain_id;
      ASSERT_TRUE(found[i] == each.sender) << each.name << " on chain " << chain_id;
    }
  }
}

TEST_P(Senders, PayloadsOfEveryLengthBesideLongOnes) {
  Transactions all;
  std::vector<Sender> expected;
  // Also around 2 KiB, where the host takes over from the GPU.
  for (size_t size = 0; size < 2050; size = size == 300 ? 1900 : size + 1) {
    Transaction tx = Transaction::random(random_, 0, 1, size % 50 == 7 ? 70'000 + size : size);
    std::fill_n(tx.fields.begin(), 5, Rlp{});  // So that the data alone sets the length.
    expected.push_back(tx.sign(random_));
    all.add(tx.encode());
  }
  EXPECT_TRUE(senders_of(context(), all) == expected);
}

// A few of these are judged apart from the rest, and more are not.
TEST_P(Senders, VeryLongOnesWhereverTheyLie) {
  Transaction tx = Transaction::random(random_, 2, 1, 17'000);
  const Sender sender = tx.sign(random_);
  std::vector<vectors::TransactionCase> cases = vectors::transaction_cases(2, 6);
  for (const size_t long_ones : {1U, 2U, 32U, 33U}) {
    while (cases.size() < 6 + long_ones) {
      const auto at = cases.begin() + static_cast<ptrdiff_t>(random_.below(cases.size() + 1));
      cases.insert(at,
                   cases.size() % 4 == 3
                       ? vectors::TransactionCase{"", Bytes(17'000, 0xc1), {K1B_REASON_MALFORMED}}
                       : vectors::TransactionCase{"", tx.encode(), sender});
    }
    std::vector<k1b_bytes> scattered;
    scattered.reserve(cases.size());
    for (const auto& each : cases) scattered.push_back(k1batch::bytes_of(each.bytes));
    std::vector<k1batch::Address> addresses(cases.size());
    Bytes valid(cases.size());
    Bytes reasons(cases.size());
    const k1b_info before = context().info();
    context().ethereum_senders(scattered, 1, K1B_HIGH_S_REJECT, addresses, valid, reasons);
    const k1b_info after = context().info();
    EXPECT_EQ(after.gpu_rows + after.cpu_rows - before.gpu_rows - before.cpu_rows, cases.size());
    for (size_t i = 0; i < cases.size(); ++i) {
      EXPECT_TRUE((Sender{reasons[i], addresses[i]}) == cases[i].sender)
          << i << " of " << long_ones;
      EXPECT_EQ(valid[i], reasons[i] == K1B_REASON_NONE ? 1 : 0);
    }
  }
}

// The GPU runs the parser too.
TEST_P(Senders, MutatedOnesGetTheReferencesAnswers) {
  const auto cases = vectors::transaction_cases(3, 60);
  Transactions all;
  for (size_t i = 0; i < 1500; ++i)
    all.add(vectors::mutated(cases[i % cases.size()].bytes, random_));
  EXPECT_TRUE(senders_of(context(), all) ==
              senders_of(Context(k1batch::config_for(K1B_BACKEND_REFERENCE)), all));
}

TEST_P(Senders, SidecarsOfBothForms) {
  Transaction tx = Transaction::random(random_, 3, 1, 5);
  const Sender sender = tx.sign(random_);
  const auto list = [](size_t count, size_t size) {
    return Rlp::list_of({count, Rlp{Bytes(size, 7)}});
  };
  const Rlp none = list(0, 0);
  const Rlp blobs = list(2, 131072);
  const Rlp points = list(2, 48);
  const Rlp one = Rlp::integer(1);
  // Their counts are not the decoder's to judge.
  for (const std::vector<Rlp>& sidecar :
       std::initializer_list<std::vector<Rlp>>{{blobs, points, points},
                                               {one, blobs, points, list(256, 48)},
                                               {none, none, points},
                                               {one, none, none, none}}) {
    EXPECT_TRUE(sender_of(tx.encode_with(sidecar)) == sender);
  }
  for (const std::vector<Rlp>& sidecar :
       std::initializer_list<std::vector<Rlp>>{{},
                                               {one},
                                               {none, none},
                                               {none, none, none, none},
                                               {one, one, none, none, none},
                                               {Rlp{}, none, none, none},
                                               {Rlp::integer(2), none, none, none},
                                               {Rlp{}, none, none},
                                               {list(1, 131071), points, points},
                                               {none, list(1, 47), none},
                                               {none, none, list(1, 49)}}) {
    EXPECT_EQ(sender_of(tx.encode_with(sidecar)).reason, K1B_REASON_MALFORMED);
  }
  for (const Bytes& cut_short : {Bytes{3, 0xc0}, Bytes{3, 0xc2, 0xc5, 0}})
    EXPECT_EQ(sender_of(cut_short).reason, K1B_REASON_MALFORMED);

  // Only this type has one, and only one.
  Transaction other = Transaction::random(random_, 2, 1, 5);
  other.sign(random_);
  EXPECT_EQ(sender_of(other.encode_with({none, none, none})).reason, K1B_REASON_MALFORMED);
  tx.fields = {Rlp::list_of(tx.fields), none, none, none};
  EXPECT_EQ(sender_of(tx.encode_with({none, none, none})).reason, K1B_REASON_MALFORMED);
}

// A parser that went on after a refusal would find good fields in these.
TEST_P(Senders, FieldsOutsideTheirList) {
  Transaction tx = Transaction::random(random_, 3, 1, 5);
  tx.sign(random_);
  Bytes after_a_list = {3, 0xc0};
  for (const Rlp& field : tx.fields)
    std::ranges::copy(field.encode(), std::back_inserter(after_a_list));
  EXPECT_EQ(sender_of(after_a_list).reason, K1B_REASON_MALFORMED);

  tx.fields.insert(tx.fields.begin(), {Rlp::list_of({}), Rlp::integer(5)});
  EXPECT_EQ(sender_of(tx.encode()).reason, K1B_REASON_MALFORMED);
}

TEST_P(Senders, TheRulesOfVAndS) {
  Transaction tx = Transaction::random(random_, 0, std::nullopt, 3);
  const Sender sender = tx.sign(random_);
  Rlp& v = tx.fields[6];
  Rlp& s = tx.fields[8];
  v.string[0] = static_cast<uint8_t>(27 + 28 - v.string[0]);
  s = Rlp::integer(vectors::n() - Int::from_bytes(s.string));
  EXPECT_TRUE(sender_of(tx.encode(), K1B_HIGH_S_ACCEPT) == sender);
  EXPECT_TRUE(sender_of(tx.encode()) == Sender{K1B_REASON_HIGH_S});
  const Rlp high = s;
  for (const Int& value : {vectors::n() / 2, vectors::n() / 2 + 1, vectors::n()}) {
    s = Rlp::integer(value);
    EXPECT_EQ(sender_of(tx.encode()).reason == K1B_REASON_HIGH_S, value == vectors::n() / 2 + 1);
  }
  s = high;
  for (const int wrong : {0, 1, 26, 29, 30, 34}) {
    v = Rlp::integer(wrong);
    EXPECT_EQ(sender_of(tx.encode(), K1B_HIGH_S_ACCEPT).reason, K1B_REASON_BAD_SIGNATURE) << wrong;
  }
}

// They leave the least room for a payload that is written over its transaction.
TEST_P(Senders, ShortSignaturesAtEveryLength) {
  Transactions all;
  for (size_t size = 0; size < 300; size += 3) {
    Transaction tx = Transaction::random(random_, 0, 1, size);
    tx.fields.insert(tx.fields.end(), {Rlp::integer(37), Rlp::integer(1), Rlp::integer(1)});
    all.add(tx.encode());
  }
  const std::vector<Sender> found = senders_of(context(), all);
  EXPECT_EQ(found.back().reason, K1B_REASON_NONE);
  EXPECT_TRUE(found == senders_of(Context(k1batch::config_for(K1B_BACKEND_REFERENCE)), all));
}

// go-ethereum's decoder takes integers of any size in the older types.
TEST_P(Senders, NothingElseIsJudged) {
  Transaction tx = Transaction::random(random_, 2, 1, 3);
  tx.fields[6] = Rlp::integer(Int(1) << 300);
  const Sender sender = tx.sign(random_);
  EXPECT_TRUE(sender_of(tx.encode()) == sender);
  for (const int from_end : {1, 2}) {  // s, and then r.
    Transaction changed = tx;
    Bytes& digits = changed.fields.end()[-from_end].string;
    digits.insert(digits.begin(), 33 - digits.size(), 1);
    EXPECT_EQ(sender_of(changed.encode()).reason, K1B_REASON_BAD_SIGNATURE);
  }
}

TEST_P(Senders, NoChangeOfOneByteKeepsTheSender) {
  for (uint8_t type = 0; type <= 4; ++type) {
    Transaction tx = Transaction::random(random_, type, 1, 2);
    const Sender sender = tx.sign(random_);
    Transactions changed;
    for (size_t i = 0; i < tx.encode().size(); i += 1 + random_.below(5)) {
      Bytes bytes = tx.encode();
      bytes[i] ^= static_cast<uint8_t>(random_.between(1, 255));
      changed.add(bytes);
    }
    for (const Sender& found : senders_of(context(), changed)) {
      EXPECT_NE(found.address, sender.address);
      EXPECT_EQ(found.address == Sender{}.address, found.reason != K1B_REASON_NONE);
    }
  }
}

TEST_P(Senders, TheSizeLimit) {
  Transaction tx = Transaction::random(random_, 2, 1, 0);
  tx.fields[7].string.resize(K1B_MAX_TRANSACTION_SIZE - 1000);
  const Sender sender = tx.sign(random_);
  EXPECT_TRUE(sender_of(tx.encode()) == sender);
  EXPECT_EQ(sender_of(Bytes(K1B_MAX_TRANSACTION_SIZE, 0xc1)).reason, K1B_REASON_MALFORMED);
  EXPECT_EQ(sender_of(Bytes(K1B_MAX_TRANSACTION_SIZE + 1, 0xc1)).reason, K1B_REASON_TOO_LARGE);
}

TEST_P(Senders, Arguments) {
  const Bytes bytes(8);
  Bytes out(44, 7);
  const auto call = [&](const uint8_t* from, std::vector<uint64_t> offsets, uint8_t* reasons) {
    return k1b_ethereum_senders(context().get(), 2, from,
                                offsets.empty() ? nullptr : offsets.data(), 1, K1B_HIGH_S_REJECT,
                                {&out[4], 20}, out.data(), reasons);
  };
  EXPECT_EQ(call(bytes.data(), {0, 5, 4}, &out[2]), K1B_ERROR_BAD_OFFSETS);
  EXPECT_EQ(call(bytes.data(), {0, 5, UINT64_MAX}, &out[2]), K1B_ERROR_SIZE_OVERFLOW);
  EXPECT_EQ(call(bytes.data(), {}, &out[2]), K1B_ERROR_NULL_POINTER);
  EXPECT_EQ(call(nullptr, {0, 0, 1}, &out[2]), K1B_ERROR_NULL_POINTER);
  const k1b_bytes scattered[] = {{nullptr, 0}, {nullptr, 1}};
  for (const k1b_bytes* items : {scattered + 0, static_cast<const k1b_bytes*>(nullptr)}) {
    EXPECT_EQ(k1b_ethereum_senders_of(context().get(), 2, items, 1, K1B_HIGH_S_REJECT, {},
                                      out.data(), &out[2]),
              K1B_ERROR_NULL_POINTER);
    EXPECT_EQ(k1b_ethereum_authorities(context().get(), 2, items, 1, {}, out.data(), &out[2]),
              K1B_ERROR_NULL_POINTER);
  }
  EXPECT_EQ(out, Bytes(44, 7));
  EXPECT_EQ(call(bytes.data(), {3, 4, 8}, nullptr), K1B_OK);
  EXPECT_EQ(call(nullptr, {9, 9, 9}, &out[2]), K1B_OK);
  Bytes expected = {0, 0, K1B_REASON_MALFORMED, K1B_REASON_MALFORMED};
  expected.resize(44);
  EXPECT_EQ(out, expected);
  EXPECT_EQ(k1b_ethereum_senders(context().get(), 0, nullptr, nullptr, 1, 1, {}, nullptr, nullptr),
            K1B_OK);
}

}  // namespace
}  // namespace k1b::test
