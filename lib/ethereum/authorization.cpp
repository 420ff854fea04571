#include "lib/ethereum/authorization.h"

#include "math/ethereum/transaction.h"

namespace k1b::ethereum {
namespace {

// What is signed is this byte, and then the list of the first three fields.
constexpr uint8_t kMagic = 5;

}  // namespace

std::optional<Bytes> authorizations_of(Bytes transaction) {
  Transaction tx = {};
  if (decode(transaction, tx) != K1B_REASON_NONE) return std::nullopt;
  Item last{};
  while (tx.type == kEip7702 && tx.signed_fields.size > 0) last = next_item(tx.signed_fields);
  return last.content;
}

Bytes take_authorization(Bytes& rest) {
  const Bytes before = rest;
  next_item(rest);
  return {before.data, before.size - rest.size};
}

k1b_reason parse_authorization(Bytes bytes, uint64_t chain_id, Signed& result) {
  Item list{};
  if (!take<kAuthorization>(bytes, list) || bytes.size != 0) return K1B_REASON_MALFORMED;
  Bytes rest = list.content;
  const Wide chain = value_of(next_item(rest));
  next_item(rest);  // The address.
  const Wide nonce = value_of(next_item(rest));
  const Bytes body = {list.content.data, list.content.size - rest.size};
  const Wide parity = value_of(next_item(rest));
  const Bytes r = next_item(rest).content;
  const Bytes s = next_item(rest).content;

  if (chain != 0 && chain != chain_id) return K1B_REASON_WRONG_CHAIN;
  if (nonce == UINT64_MAX) return K1B_REASON_LAST_NONCE;
  if (parity > 1) return K1B_REASON_BAD_SIGNATURE;
  // Even if the caller has changed the bytes since they were checked.
  if (r.size > 32 || s.size > 32) return K1B_REASON_MALFORMED;
  result = {{.head = {}, .body = body, .tail = {}}, r, s, static_cast<uint8_t>(parity)};
  result.payload.head.put_byte(kMagic);
  result.payload.head.put_list_header(body.size);
  return K1B_REASON_NONE;
}

}  // namespace k1b::ethereum
