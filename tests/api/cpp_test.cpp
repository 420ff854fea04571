// k1batch.hpp: that each call reaches its C call with the right views.
#include <future>

#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using k1batch::Column;

class Cpp : public BackendTest {
 protected:
  static constexpr size_t kCount = 7;

  // The first bytes of each row's key.
  template <size_t Width>
  static Column<Width> keys_of(const Sample& sample) {
    return {{&sample.rows[0].key, sizeof(Row)}, kCount};
  }

  void expect_verdicts(const Sample& sample) {
    for (size_t i = 0; i < kCount; ++i)
      EXPECT_EQ(std::exchange(valid.at(i), 2), sample.answers[i].valid) << i;
  }

  std::array<uint8_t, kCount> valid{};
};
INSTANTIATE_TEST_SUITE_P(On, Cpp, testing::Values(K1B_BACKEND_CPU), backend_name);

TEST_P(Cpp, BlockingCallsTakeArraysAndMembers) {
  const Sample ecdsa(Check::kEcdsa, kCount);
  std::vector<std::array<uint8_t, 32>> digests;
  for (const Row& row : ecdsa.rows) digests.push_back(row.digest);
  context().ecdsa_verify(digests, {ecdsa.rows, &Row::signature}, {ecdsa.rows, &Row::key},
                         {ecdsa.rows, &Row::key_size}, K1B_HIGH_S_ACCEPT, valid);
  expect_verdicts(ecdsa);
  context().ecdsa_verify(digests, {ecdsa.rows, &Row::signature}, keys_of<33>(ecdsa),
                         K1B_HIGH_S_ACCEPT, valid);
  for (size_t i = 0; i < kCount; ++i)
    EXPECT_EQ(valid.at(i), ecdsa.rows[i].key_size == 33 ? ecdsa.answers[i].valid : 0);

  const Sample recover(Check::kRecover, kCount);
  std::vector<k1batch::Key65> keys(kCount);
  context().ecdsa_recover({recover.rows, &Row::digest}, {recover.rows, &Row::signature},
                          {recover.rows, &Row::recovery_id}, K1B_HIGH_S_ACCEPT, keys, {}, valid);
  expect_verdicts(recover);
  for (size_t i = 0; i < kCount; ++i) EXPECT_EQ(keys[i], recover.answers[i].key);

  const Sample schnorr(Check::kSchnorr, kCount);
  for (size_t i = 0; i < kCount; ++i)
    std::copy_n(schnorr.rows[i].message.begin(), 32, digests[i].begin());
  context().schnorr_verify(digests, {schnorr.rows, &Row::signature}, keys_of<32>(schnorr), valid);
  expect_verdicts(schnorr);
  std::vector<k1b_bytes> messages = k1batch::bytes_of_each(digests);
  const auto verify_messages = [&] {
    context().schnorr_verify_messages(messages, {schnorr.rows, &Row::signature},
                                      keys_of<32>(schnorr), valid);
  };
  verify_messages();
  expect_verdicts(schnorr);
  messages.back().size = K1B_MAX_MESSAGE_SIZE + 1;
  EXPECT_THROW(verify_messages(), k1batch::Error);

  const Sample tweak(Check::kTweak, kCount);
  context().tweak_check(keys_of<32>(tweak), {tweak.rows, &Row::tweak},
                        {tweak.rows, &Row::output_key}, {tweak.rows, &Row::parity}, valid);
  expect_verdicts(tweak);
}

TEST_P(Cpp, ABatchTakesEachKindAndCallsBack) {
  const Batch batch(context());
  std::vector<Answer> expected;
  for (const Check kind : kChecks) {
    const Sample sample(kind, 3);
    for (const Row& row : sample.rows) {
      const auto key = std::span(row.key).first(kind == Check::kEcdsa ? row.key_size : 32);
      if (kind == Check::kEcdsa) batch.add_ecdsa(row.digest, row.signature, key, K1B_HIGH_S_ACCEPT);
      if (kind == Check::kRecover)
        batch.add_recover(row.digest, row.signature, row.recovery_id, K1B_HIGH_S_ACCEPT);
      if (kind == Check::kSchnorr) batch.add_schnorr(row.message, row.signature, key);
      if (kind == Check::kTweak) batch.add_tweak(key, row.tweak, row.output_key, row.parity);
    }
    expected.insert(expected.end(), sample.answers.begin(), sample.answers.end());
  }
  std::promise<k1b_status> ended;
  const auto done = [&](k1b_status status) { ended.set_value(status); };
  batch.submit(done);
  batch.wait();
  EXPECT_EQ(ended.get_future().get(), K1B_OK);
  for (size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(answer_of(batch, i) == expected[i]) << i;
}

TEST_P(Cpp, AStatusOrAWrongLengthIsThrown) {
  const std::vector<Row> rows(kCount);
  const auto recover = [&](std::span<const Row> some, k1b_high_s high_s,
                           std::span<k1batch::Key65> keys) {
    context().ecdsa_recover({rows, &Row::digest}, {some, &Row::signature},
                            {rows, &Row::recovery_id}, high_s, keys, {}, valid);
  };
  std::vector<k1batch::Key65> too_few(kCount - 1);
  EXPECT_THROW(recover(std::span(rows).first(3), K1B_HIGH_S_ACCEPT, {}), std::length_error);
  EXPECT_THROW(recover(rows, K1B_HIGH_S_ACCEPT, too_few), std::length_error);
  EXPECT_THROW(recover(rows, 0, {}), k1batch::Error);
  const std::array<uint64_t, 2> past_the_end = {0, 4};
  EXPECT_THROW(context().ethereum_senders(Bytes(3), past_the_end, 1, K1B_HIGH_S_REJECT, {},
                                          std::span(valid).first(1)),
               std::length_error);
  const Batch batch(context());
  EXPECT_THROW(batch.add_schnorr({}, Bytes(65), Bytes(32)), std::length_error);
  EXPECT_THROW(batch.is_valid(0), k1batch::Error);
}

TEST_P(Cpp, AnAddThatThrowsIsAFailedAdd) {
  const Batch batch(context());
  const Bytes right(32);
  const Bytes wrong(31);
  for (const auto& add : std::initializer_list<std::function<void()>>{
           [&] { batch.add_ecdsa(wrong, Bytes(64), right, K1B_HIGH_S_ACCEPT); },
           [&] { batch.add_recover(right, wrong, 0, K1B_HIGH_S_ACCEPT); },
           [&] { batch.add_schnorr(right, Bytes(64), Bytes()); },
           [&] { batch.add_tweak(right, right, wrong, 0); }}) {
    batch.clear();
    EXPECT_THROW(add(), std::length_error);
    EXPECT_EQ(k1b_batch_submit(batch.get(), nullptr, nullptr), K1B_ERROR_BATCH_LACKS_A_ROW);
  }
}

TEST_P(Cpp, AGuessThatAnExceptionPassesIsClosedAndNeverHolds) {
  const Bytes hash(32);
  int input = 0;
  k1batch::Block<int> block(context());
  const auto catches = [&](k1batch::Guess guess) {
    EXPECT_THROW(static_cast<void>(guess.schnorr(hash, hash, hash)), std::length_error);
    return true;
  };
  EXPECT_FALSE(k1batch::Block<int>(context()).defer(input, 0, catches));

  // Only a guess that is closed counts as waste, which ends the deferring.
  const auto throws = [&](k1batch::Guess guess) -> bool {
    EXPECT_TRUE(guess.schnorr(hash, Bytes(64), hash));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    throw std::runtime_error("from the script");
  };
  EXPECT_THROW(static_cast<void>(block.defer(input, 0, throws)), std::runtime_error);
  EXPECT_FALSE(block.defer(input, 0, [](k1batch::Guess /*guess*/) { return true; }));
  EXPECT_TRUE(block.settle().empty());
  EXPECT_EQ(block.counts().held, 0U);
}

}  // namespace

// Views of a temporary's bytes do not compile, and those of bytes that last do.
template <class Items>
concept HasViews = requires(Items&& items) {
  k1batch::bytes_of_each(std::forward<Items>(items));
};
template <class Rlp>
concept HasAView = requires(Rlp&& rlp) {
  k1batch::bytes_of(std::forward<Rlp>(rlp));
};
template <class Rlp>
concept Splits = requires(Rlp&& rlp) {
  k1batch::transactions_in(std::forward<Rlp>(rlp), K1B_FORM_LIST);
};

// A range that computes its items.
template <class Item>
struct Computed {
  struct Iterator {
    using difference_type = ptrdiff_t;
    using value_type = std::remove_cvref_t<Item>;
    Item operator*() const;
    Iterator& operator++();
    // NOLINTNEXTLINE(cert-dcl21-cpp): an iterator must give its own type.
    Iterator operator++(int);
    bool operator==(const Iterator&) const;
  };
  Iterator begin() const;
  Iterator end() const;
  size_t size() const;
};

static_assert(HasViews<std::vector<Bytes>&> && HasViews<std::span<const Bytes>>);
static_assert(HasViews<Computed<const Bytes&>&> && HasViews<Computed<k1batch::ByteSpan>&>);
static_assert(!HasViews<std::vector<Bytes>> && !HasViews<Computed<Bytes>&>);
static_assert(HasAView<const Bytes&> && HasAView<std::span<uint8_t>> && !HasAView<Bytes>);
static_assert(Splits<Bytes&> && Splits<k1batch::ByteSpan> && !Splits<Bytes> &&
              !Splits<const Bytes>);

}  // namespace k1b::test
