// Bytes that change during a call may spoil its answers, but it returns.
#include <thread>

#include "math/ethereum/rlp.h"
#include "programs/generator/transactions.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using vectors::Rlp;

// Calls `work` again and again, while another thread changes each of the first bytes and back.
void while_changing(Bytes& bytes, const std::function<void()>& work) {
  std::atomic<bool> done = false;
  const std::jthread changer([&] {
    for (const uint8_t wrong : Bytes{0x00, 0x81, 0xbf, 0xc0, 0xff}) {
      for (volatile uint8_t& byte : std::span(bytes).first(std::min<size_t>(bytes.size(), 120))) {
        for (const uint8_t value : Bytes{wrong, byte}) {
          byte = value;
          std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
      }
    }
    done = true;
  });
  while (!done) work();
}

TEST(ChangingBytes, EveryCallThatParsesThemReturns) {
  vectors::Random random(1);
  auto transaction = vectors::Transaction::random(random, 4, 1, 0);
  const Rlp authorization = vectors::Authorization(random, 1, 1).list;
  transaction.fields.back() = Rlp::list_of(std::vector(500, authorization));
  transaction.sign(random);
  const Bytes encoded = transaction.encode();

  expect_in_child([&] {
    const Context context(k1batch::config_for(K1B_BACKEND_CPU));
    const Batch batch(context);
    for (Bytes bytes :
         {encoded, Rlp::list_of(std::vector(9, Rlp{encoded})).encode(), authorization.encode(),
          vectors::to_der(Sample(Check::kEcdsa, 1).rows[0].signature)}) {
      const k1b_bytes all = k1batch::bytes_of(bytes);
      std::array<uint8_t, 64> out{};
      size_t count = 0;
      while_changing(bytes, [&] {
        k1b_ethereum_authorizations(all, nullptr, 0, &count);
        k1b_ethereum_split(all, K1B_FORM_LIST, nullptr, 0, &count);
        k1b_signature_from_der(all.data, all.size, out.data());
        k1b_signature_from_der_lax(all.data, all.size, out.data());
      });
      while_changing(bytes, [&] {
        batch.clear();
        batch.add_transaction(bytes, 1, K1B_HIGH_S_REJECT, &count);
        context.ethereum_senders({&all, 1}, 1, K1B_HIGH_S_REJECT, {}, {out.data(), 1},
                                 {&out[1], 1});
        context.ethereum_authorities({&all, 1}, 1, {}, {out.data(), 1}, {&out[1], 1});
      });
    }
  });
}

// The moment that the others can only hope to hit: the item was checked, and then changed.
TEST(ChangedBytes, AnItemThatNoLongerFitsEndsItsList) {
  const uint8_t list[] = {0x85, 1, 2};
  ethereum::Bytes rest = {list, sizeof list};
  static_cast<void>(ethereum::next_item(rest));
  EXPECT_EQ(rest.size, 0U);
}

}  // namespace
}  // namespace k1b::test
