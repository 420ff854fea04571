// Blocks, authorizations, and transactions in batches.
#include <future>

#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using client::Sender;
using k1batch::bytes_of;
using vectors::Authorization;
using vectors::Int;
using vectors::Random;
using vectors::Rlp;
using vectors::Transaction;

std::vector<Bytes> copies_of(const std::vector<k1b_bytes>& items) {
  std::vector<Bytes> copies;
  copies.reserve(items.size());
  for (const auto& [data, size] : items) copies.emplace_back(data, data + size);
  return copies;
}

// A block with some transactions of any types, as a tree.
struct RandomBlock {
  RandomBlock(Random& random, size_t count) {
    std::vector<Rlp> held;
    while (held.size() < count) {
      Transaction tx =
          Transaction::random(random, static_cast<uint8_t>(random.below(5)), 1, random.below(90));
      tx.fields.resize(tx.fields.size() + 3, Rlp::integer(1));
      transactions.push_back(tx.encode());
      held.push_back(tx.type == 0 ? Rlp::list_of(tx.fields) : Rlp{tx.encode()});
    }
    // Each field could be taken for a typed transaction.
    Rlp header = Rlp::list_of({});
    for (const size_t size : {32U, 32U, 20U, 32U, 32U, 32U, 256U})
      header.list->push_back({Bytes(size, 2)});
    header.list->resize(15 + random.below(8), {Bytes(8, 2)});
    parts = {header, Rlp::list_of(held), Rlp::list_of({random.below(3), header})};
    const Rlp withdrawal = Rlp::list_of({Rlp::integer(1), {}, {Bytes(20, 1)}, Rlp::integer(999)});
    if (random.coin()) parts.push_back(Rlp::list_of({random.below(3), withdrawal}));
  }

  Bytes as(k1b_form form) const {
    if (form == K1B_FORM_LIST) return parts[1].encode();
    return Rlp::list_of({parts.begin() + (form == K1B_FORM_BODY ? 1 : 0), parts.end()}).encode();
  }

  std::vector<Rlp> parts;
  std::vector<Bytes> transactions;
};

constexpr std::array<k1b_form, 3> kForms = {K1B_FORM_BLOCK, K1B_FORM_BODY, K1B_FORM_LIST};

bool is_refused(const Bytes& rlp, k1b_form form) {
  size_t count = 7;
  return k1b_ethereum_split(bytes_of(rlp), form, nullptr, 0, &count) == K1B_ERROR_BAD_RLP &&
         count == 0;
}

TEST(Split, EachFormGivesItsTransactionsAndNoOtherFormDoes) {
  Random random(1);
  for (size_t i = 0; i < 200; ++i) {
    const RandomBlock block(random, i % 7);
    for (const k1b_form form : kForms) {
      const Bytes rlp = block.as(form);
      const std::vector<k1b_bytes> found = k1batch::transactions_in(rlp, form);
      ASSERT_EQ(copies_of(found), block.transactions);
      for (const k1b_bytes& each : found)
        ASSERT_TRUE(each.data > rlp.data() && each.data < &rlp.back());
      for (const k1b_form other : kForms) ASSERT_EQ(is_refused(rlp, other), other != form) << i;
    }
  }
}

TEST(Split, WhatIsNoBlockIsRefused) {
  Random random(2);
  RandomBlock block(random, 3);
  block.parts.resize(4, Rlp::list_of({}));
  for (const k1b_form form : kForms) {
    Bytes rlp = block.as(form);
    rlp.push_back(0xc0);
    EXPECT_TRUE(is_refused(rlp, form));
    for (rlp.pop_back(); !rlp.empty();) {
      rlp.pop_back();
      ASSERT_TRUE(is_refused(rlp, form));
    }
  }
  const auto refuses = [&](auto edit) {
    RandomBlock changed = block;
    edit(changed.parts);
    return is_refused(changed.as(K1B_FORM_BLOCK), K1B_FORM_BLOCK);
  };
  const Rlp legacy = Rlp::list_of({9, Rlp::integer(1)});
  for (const Rlp& item :
       {Rlp{}, Rlp{{2}}, Rlp{legacy.encode()}, Rlp::list_of({}), Rlp::list_of({legacy})})
    EXPECT_TRUE(refuses([&](auto& parts) { parts[1].list->push_back(item); }));
  for (size_t part = 0; part < 4; ++part)
    EXPECT_TRUE(refuses([&](auto& parts) { parts[part] = {}; }));
  EXPECT_TRUE(refuses([&](auto& parts) { parts[2].list->push_back(legacy); }));
  EXPECT_TRUE(refuses([&](auto& parts) { parts[3].list->push_back(legacy); }));
  EXPECT_TRUE(refuses([](auto& parts) { parts.push_back(Rlp::list_of({})); }));
  EXPECT_TRUE(refuses([](auto& parts) { parts.resize(2); }));
  EXPECT_FALSE(refuses([](auto& parts) { parts[1].list->push_back({{0x7e, 0xff}}); }));
}

// The first item runs one byte past the list, and a second one's size would wrap back to its end.
TEST(Split, NoItemReachesPastItsList) {
  const Bytes memory = {0xc2, 0x82, 2, 0xc0, 0xbf, 255, 255, 255, 255, 255, 255, 255, 256 - 10, 2};
  size_t count = 0;
  EXPECT_EQ(k1b_ethereum_split({memory.data(), 3}, K1B_FORM_LIST, nullptr, 0, &count),
            K1B_ERROR_BAD_RLP);
}

TEST(Split, OnlyTheLooseFormsPassOverOtherItems) {
  Random random(4);
  RandomBlock block(random, 3);
  block.parts.insert(block.parts.end(), {Rlp{}, Rlp::list_of({Rlp::integer(7)})});
  for (const auto& [strict, loose] :
       {std::pair{K1B_FORM_BLOCK, K1B_FORM_LOOSE_BLOCK}, {K1B_FORM_BODY, K1B_FORM_LOOSE_BODY}}) {
    Bytes rlp = block.as(strict);
    EXPECT_TRUE(is_refused(rlp, strict));
    EXPECT_EQ(copies_of(k1batch::transactions_in(rlp, loose)), block.transactions);
    EXPECT_TRUE(is_refused(rlp, K1B_FORM_LOOSE_BLOCK + K1B_FORM_LOOSE_BODY - loose));
    ++rlp.end()[-2];  // The last item now reaches past the end.
    EXPECT_TRUE(is_refused(rlp, loose));
  }
}

TEST(Split, Arguments) {
  Random random(3);
  const Bytes list = RandomBlock(random, 3).as(K1B_FORM_LIST);
  std::array<k1b_bytes, 3> items{};
  size_t count = 0;
  EXPECT_EQ(k1b_ethereum_split(bytes_of(list), K1B_FORM_LIST, items.data(), 2, &count),
            K1B_ERROR_NO_ROOM);
  EXPECT_EQ(count, 3U);
  EXPECT_EQ(items[2].data, nullptr);
  for (const k1b_form form : {0, 6})
    EXPECT_EQ(k1b_ethereum_split(bytes_of(list), form, items.data(), 3, &count),
              K1B_ERROR_UNKNOWN_FORM);
  EXPECT_EQ(k1b_ethereum_split({nullptr, 1}, K1B_FORM_LIST, nullptr, 0, &count),
            K1B_ERROR_NULL_POINTER);
  EXPECT_EQ(k1b_ethereum_split(bytes_of(list), K1B_FORM_LIST, nullptr, 3, &count),
            K1B_ERROR_NULL_POINTER);
  EXPECT_EQ(k1b_ethereum_authorizations(items[0], nullptr, 0, nullptr), K1B_ERROR_NULL_POINTER);
  EXPECT_EQ(k1b_ethereum_authorizations(bytes_of(list), nullptr, 0, &count), K1B_ERROR_BAD_RLP);
}

class Authorities : public BackendTest {
 protected:
  // A transaction with each kind of authorization, and a good one after each.
  Authorities() {
    const auto add = [&](const Int& chain, const Int& nonce, k1b_reason reason, size_t field = 0,
                         const std::function<Int(const Int&)>& change = std::identity()) {
      Authorization each(random_, chain, nonce);
      Rlp& changed = each.list.list->at(field);
      changed = Rlp::integer(change(Int::from_bytes(changed.string)));
      const Authorization good(random_, kChain, random_.bits(30));
      list_.insert(list_.end(), {each.list, good.list});
      expected_.insert(expected_.end(),
                       {reason == 0 ? each.authority : Sender{reason}, good.authority});
    };
    const Int last_nonce = (Int(1) << 64) - 1;
    add(0, 0, K1B_REASON_NONE);
    add(kChain, last_nonce - 1, K1B_REASON_NONE);
    add(kChain, last_nonce, K1B_REASON_LAST_NONCE);
    for (const Int& chain :
         {Int(1), (Int(1) << 64) + kChain, Int(1) << 128, (Int(1) << 255) + kChain})
      add(chain, 5, K1B_REASON_WRONG_CHAIN);
    for (const int more : {2, 4, 27})
      add(0, 5, K1B_REASON_BAD_SIGNATURE, 3, [&](const Int& parity) { return parity + more; });
    for (const size_t field : {4U, 5U}) {
      for (const Int& value : {Int(0), vectors::n()})
        add(0, 5, K1B_REASON_BAD_SIGNATURE, field, [&](const Int&) { return value; });
    }
    add(0, 5, K1B_REASON_HIGH_S, 5, [](const Int& s) { return vectors::n() - s; });
  }

  static std::vector<Sender> authorities_of(const std::vector<k1b_bytes>& items) {
    std::vector<k1batch::Address> addresses(items.size());
    Bytes valid(items.size());
    Bytes reasons(items.size());
    context().ethereum_authorities(items, kChain, addresses, valid, reasons);
    std::vector<Sender> found;
    for (size_t i = 0; i < items.size(); ++i) {
      EXPECT_EQ(valid[i], reasons[i] == K1B_REASON_NONE ? 1 : 0);
      found.push_back({reasons[i], addresses[i]});
    }
    return found;
  }

  static Sender result_of(const Batch& batch, size_t row) {
    const Answer answer = answer_of(batch, row);
    EXPECT_EQ(answer.valid == 1, batch.reason(row) == K1B_REASON_NONE);
    return {batch.reason(row), answer.address};
  }

  // Returns its sender.
  Sender make_transaction(size_t authorizations, Bytes& bytes) {
    Transaction tx = Transaction::random(random_, 4, kChain, 10);
    tx.fields.back() =
        Rlp::list_of({list_.begin(), list_.begin() + static_cast<ptrdiff_t>(authorizations)});
    const Sender sender = tx.sign(random_);
    bytes = tx.encode();
    return sender;
  }

  static constexpr int kChain = 300;
  Random random_{1};
  std::vector<Rlp> list_;
  std::vector<Sender> expected_;
};
K1B_ON_EACH_ENGINE(Authorities);

TEST_P(Authorities, ABadOneSpoilsNeitherItsTransactionNorItsNeighbours) {
  Bytes bytes;
  const Sender sender = make_transaction(list_.size(), bytes);
  EXPECT_TRUE(authorities_of(k1batch::authorizations_in(bytes_of(bytes))) == expected_);
  client::Transactions one;
  one.add(bytes);
  EXPECT_TRUE(senders_of(context(), one, kChain).at(0) == sender);

  for (uint8_t type = 0; type < 4; ++type) {
    Transaction other = Transaction::random(random_, type, kChain, 10);
    other.sign(random_);
    const Bytes encoded = other.encode();
    EXPECT_TRUE(k1batch::authorizations_in(bytes_of(encoded)).empty());
  }
}

TEST_P(Authorities, NoMutationKeepsTheAuthority) {
  const Bytes whole = list_[1].encode();
  std::vector<Bytes> changed = {{}, whole};
  changed[1].push_back(0);
  while (changed.size() < 150) {
    if (Bytes each = vectors::mutated(whole, random_); each != whole) changed.push_back(each);
  }
  const std::vector<Sender> found = authorities_of(k1batch::bytes_of_each(changed));
  EXPECT_TRUE(found[0] == Sender{K1B_REASON_MALFORMED} && found[1] == found[0]);
  for (const Sender& each : found) EXPECT_NE(each.address, expected_[1].address);
}

TEST_P(Authorities, FollowTheirSenderInABatchThatThreadsShare) {
  const Batch batch(context());
  const Sample others(Check::kSchnorr, 3);
  std::array<Bytes, 3> transactions;
  const std::array counts = {size_t{0}, size_t{6}, list_.size()};  // The last is over 2 KiB.
  std::array<Sender, 3> senders;
  std::array<std::future<std::vector<size_t>>, 3> rows;
  for (size_t i = 0; i < 3; ++i) senders.at(i) = make_transaction(counts.at(i), transactions.at(i));
  for (size_t i = 0; i < 3; ++i) {
    rows.at(i) = std::async(std::launch::async, [&, i] {
      size_t count = 99;
      const size_t sender =
          batch.add_transaction(transactions.at(i), kChain, K1B_HIGH_S_REJECT, &count);
      EXPECT_EQ(count, counts.at(i));
      return std::vector{sender, add_row(batch, others.kind, others.rows[i])};
    });
  }
  for (const auto& each : rows) each.wait();
  transactions = {};
  batch.submit();
  batch.wait();
  for (size_t i = 0; i < 3; ++i) {
    const std::vector<size_t> added = rows.at(i).get();
    EXPECT_TRUE(result_of(batch, added[0]) == senders.at(i));
    for (size_t j = 0; j < counts.at(i); ++j)
      EXPECT_TRUE(result_of(batch, added[0] + 1 + j) == expected_[j]);
    EXPECT_EQ(batch.reason(added[1]),
              others.answers[i].valid == 1 ? K1B_REASON_NONE : K1B_REASON_BAD_SIGNATURE);
  }
}

TEST_P(Authorities, AreLeftOutOfABatchUnlessTheyAreAskedFor) {
  auto cases = vectors::transaction_cases(4, 60, kChain);
  cases.push_back({"empty", {}, {K1B_REASON_MALFORMED}});
  const Batch batch(context());
  for (size_t i = 0; i < cases.size(); ++i)
    ASSERT_EQ(batch.add_transaction(cases[i].bytes, kChain, K1B_HIGH_S_REJECT), i);
  EXPECT_THROW(batch.reason(0), k1batch::Error);
  for (int flight = 0; flight < 2; ++flight) {
    batch.submit();
    batch.wait();
    for (size_t i = 0; i < cases.size(); ++i)
      EXPECT_TRUE(result_of(batch, i) == cases[i].sender) << cases[i].name;
  }
  EXPECT_EQ(
      k1b_batch_add_transaction(batch.get(), {nullptr, 1}, 1, K1B_HIGH_S_REJECT, nullptr, nullptr),
      K1B_ERROR_NULL_POINTER);
  EXPECT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_ERROR_BATCH_LACKS_A_ROW);
}

}  // namespace
}  // namespace k1b::test
