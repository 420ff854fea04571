// The transaction parser. What it takes must be the one encoding of its fields, and the payload
// must be those fields encoded afresh, both by the generator's encoder.
#include "programs/generator/transactions.h"

#include <cstdlib>
#include <utility>

#include "lib/ethereum/transaction.h"

namespace {

using k1b::vectors::Rlp;

// Takes any spelling of a size. Only for input that the parser has taken.
Rlp decode_loosely(const uint8_t*& at) {
  const uint8_t first = *at++;
  if (first < 0x80) return {{first}};
  size_t size = first & 0x3f;
  if (size > 55) {
    const uint8_t* digits_end = at + (size - 55);
    for (size = 0; at < digits_end; ++at) size = size * 256 + *at;
  }
  const uint8_t* end = at + size;
  if (first < 0xc0) return {{std::exchange(at, end), end}};
  std::vector<Rlp> items;
  while (at < end) items.push_back(decode_loosely(at));
  return Rlp::list_of(std::move(items));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using k1b::client::Bytes;
  k1b::ethereum::Signed parts;
  if (parse_transaction({data, size}, 1, parts) != K1B_REASON_NONE) return 0;
  const uint8_t type = data[0] < 0x80 ? data[0] : 0;
  const uint8_t* at = data + (type == 0 ? 0 : 1);
  k1b::vectors::Transaction tx = {type, {}, decode_loosely(at).list.value()};
  if (tx.encode() != Bytes(data, data + size)) std::abort();

  const bool signs_chain = type == 0 && tx.fields.end()[-3].string.at(0) > 28;
  tx.fields.resize(tx.fields.size() - 3);
  if (signs_chain) tx.fields.insert(tx.fields.end(), {{{1}}, {}, {}});
  Bytes payload;
  for (const auto part :
       {parts.payload.head.bytes(), parts.payload.body, parts.payload.tail.bytes()}) {
    payload.insert(payload.end(), part.begin(), part.end());
  }
  if (payload != tx.encode() || parts.recovery_id > 1) std::abort();
  return 0;
}
