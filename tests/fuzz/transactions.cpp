// The parsers of transactions, authorizations and blocks. What they take must be the one encoding
// of its fields, and a payload must be those fields encoded afresh, both by the generator's
// encoder.
#include "programs/generator/transactions.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "cuda/kernels/transactions.h"
#include "lib/ethereum/authorization.h"
#include "programs/generator/hashes.h"

namespace {

using k1b::client::Bytes;
using k1b::ethereum::Signed;
using k1b::vectors::Rlp;
using k1b::vectors::Transaction;

void expect(bool condition) {
  if (!condition) std::abort();
}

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

Transaction tree_of(const Bytes& bytes) {
  const uint8_t type = bytes[0] < 0x80 ? bytes[0] : 0;
  const uint8_t* at = &bytes[type == 0 ? 0 : 1];
  Transaction tree = {type, {}, decode_loosely(at).list.value()};
  expect(tree.encode() == bytes);
  return tree;
}

Bytes payload_of(const Signed& parts) {
  const auto& [head, body, tail] = parts.payload;
  Bytes payload(head.data, head.data + head.size);
  std::copy_n(body.data, body.size, std::back_inserter(payload));
  std::copy_n(tail.data, tail.size, std::back_inserter(payload));
  expect(parts.recovery_id <= 1);
  return payload;
}

void check_authorization(k1b_bytes bytes) {
  Signed parts;
  if (parse_authorization(bytes, 1, parts) != K1B_REASON_NONE) return;
  Transaction tree = tree_of({bytes.data, bytes.data + bytes.size});
  tree.type = 5;
  tree.fields.resize(3);
  expect(payload_of(parts) == tree.encode());
}

void check_transaction(const Bytes& bytes) {
  Bytes copy = bytes;
  copy.resize(bytes.size() + 8, 0xa5);  // The GPU reads whole words.
  Signed parts;
  if (parse_transaction({copy.data(), bytes.size()}, 1, parts) != K1B_REASON_NONE) return;
  Transaction tx = tree_of(bytes);
  if (tx.fields[0].list) tx.fields = std::vector(*tx.fields[0].list);  // It has a sidecar.

  const std::vector<k1b_bytes> found = k1batch::authorizations_in(k1batch::bytes_of(bytes));
  expect(found.size() == (tx.type == 4 ? tx.fields[9].list->size() : 0));
  for (const k1b_bytes& each : found) check_authorization(each);

  const bool signs_chain = tx.type == 0 && tx.fields.end()[-3].string.at(0) > 28;
  tx.fields.resize(tx.fields.size() - 3);
  if (signs_chain) tx.fields.insert(tx.fields.end(), {{{1}}, {}, {}});
  expect(payload_of(parts) == tx.encode());
  const k1b::Bytes32 digest = k1b::hash_in_place(copy.data(), parts.payload);
  expect(std::bit_cast<k1b::vectors::Hash>(digest) == k1b::vectors::keccak(tx.encode()));
  expect(copy[bytes.size()] == 0xa5);
}

// Put back in a list, the transactions must be part of the input.
void check_split(const Bytes& bytes, k1b_form form) {
  std::vector<k1b_bytes> found(bytes.size());
  size_t count = 0;
  const k1b_status status =
      k1b_ethereum_split(k1batch::bytes_of(bytes), form, found.data(), found.size(), &count);
  if (status != K1B_OK) return expect(status == K1B_ERROR_BAD_RLP && count == 0);
  Bytes list;
  for (const auto& [data, size] : std::span(found).first(count)) {
    const Bytes item =
        data[0] < 0x80 ? Rlp{{data, data + size}}.encode() : Bytes(data, data + size);
    list.insert(list.end(), item.begin(), item.end());
  }
  expect(std::search(bytes.begin(), bytes.end(), list.begin(), list.end()) != bytes.end());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Bytes bytes(data, data + size);
  check_transaction(bytes);
  check_authorization({data, size});
  for (const k1b_form form : {K1B_FORM_BLOCK, K1B_FORM_BODY, K1B_FORM_LIST})
    check_split(bytes, form);
  return 0;
}
