// Signed transactions of types 0 to 4, as go-ethereum decodes them.
#pragma once

#include "math/ethereum/fields.h"
#include "math/ethereum/signed.h"

namespace k1b::ethereum {

// By their first byte, which a legacy transaction lacks.
enum Type : uint8_t { kLegacy, kEip2930, kEip1559, kEip4844, kEip7702 };

struct Transaction {
  uint8_t type;
  Bytes signed_fields;
  Item v, r, s;
};

// clang-format off
K1B_INLINE bool take_signed_fields(uint8_t type, Bytes& rest) {
  switch (type) {
    //                             chain id  nonce    fees a gas          gas      to          value     data    access     more
    case kLegacy:  return take_all<          kUint64, kInteger,           kUint64, kRecipient, kInteger, kBytes                              >(rest);
    case kEip2930: return take_all<kInteger, kUint64, kInteger,           kUint64, kRecipient, kInteger, kBytes, kAccesses                   >(rest);
    case kEip1559: return take_all<kInteger, kUint64, kInteger, kInteger, kUint64, kRecipient, kInteger, kBytes, kAccesses                   >(rest);
    case kEip4844: return take_all<kUint256, kUint64, kUint256, kUint256, kUint64, kAddress,   kUint256, kBytes, kAccesses, kUint256, kHashes>(rest);
    default:       return take_all<kUint256, kUint64, kUint256, kUint256, kUint64, kAddress,   kUint256, kBytes, kAccesses, kAuthorizations  >(rest);
  }
}
// clang-format on

// Between peers, a blob transaction is [fields, blobs, commitments, proofs]. EIP-7594 puts its
// version, 1, before the blobs. Needs the content of such a list, and leaves that of the fields.
K1B_INLINE bool drop_sidecar(Bytes& rest) {
  Item fields{};
  if (!take_item(rest, fields)) return false;
  if (rest.size > 0 && rest.data[0] == 1) rest = after(rest, 1);
  if (!take_all<kBlobs, kPoints, kPoints>(rest) || rest.size != 0) return false;
  rest = fields.content;
  return true;
}

K1B_INLINE k1b_reason decode(Bytes bytes, Transaction& result) {
  if (bytes.size > K1B_MAX_TRANSACTION_SIZE) return K1B_REASON_TOO_LARGE;
  if (bytes.size < 2) return K1B_REASON_MALFORMED;
  const bool typed = bytes.data[0] < kStringBase;
  const uint8_t type = typed ? bytes.data[0] : uint8_t{kLegacy};
  if (typed && (type == kLegacy || type > kEip7702)) return K1B_REASON_UNKNOWN_TYPE;

  Bytes rest = after(bytes, typed ? 1 : 0);
  if (!open_list(rest)) return K1B_REASON_MALFORMED;
  if (type == kEip4844 && starts_with_list(rest) && !drop_sidecar(rest))
    return K1B_REASON_MALFORMED;
  const Bytes fields = rest;
  if (!take_signed_fields(type, rest)) return K1B_REASON_MALFORMED;
  result.type = type;
  result.signed_fields = {fields.data, fields.size - rest.size};

  const auto take_part = [&](Item& part) {
    return take_item(rest, part) && part.is_integer(type < kEip4844 ? SIZE_MAX : 32);
  };
  const bool has_signature = take_part(result.v) && take_part(result.r) && take_part(result.s);
  return has_signature && rest.size == 0 ? K1B_REASON_NONE : K1B_REASON_MALFORMED;
}

// v is 27 + parity, or under EIP-155 35 + 2 * chain id + parity, and then the chain id is signed.
K1B_INLINE k1b_reason read_legacy_v(Wide v, uint64_t chain_id, Signed& result) {
  result.recovery_id = (v & 1) == 0 ? 1 : 0;
  if (v == 27 || v == 28) return K1B_REASON_NONE;
  if (v < 35) return K1B_REASON_BAD_SIGNATURE;
  if ((v - 35) / 2 != chain_id) return K1B_REASON_WRONG_CHAIN;
  result.payload.tail.put_integer(chain_id);
  result.payload.tail.put_integer(0);
  result.payload.tail.put_integer(0);
  return K1B_REASON_NONE;
}

K1B_INLINE k1b_reason read_chain_and_parity(Bytes fields, Wide parity, uint64_t chain_id,
                                            Signed& result) {
  if (value_of(next_item(fields)) != chain_id) return K1B_REASON_WRONG_CHAIN;
  if (parity > 1) return K1B_REASON_BAD_SIGNATURE;
  result.recovery_id = static_cast<uint8_t>(parity);
  return K1B_REASON_NONE;
}

// Fills in a fresh `result`, or says why the transaction has no sender.
K1B_INLINE k1b_reason parse_transaction(Bytes bytes, uint64_t chain_id, Signed& result) {
  Transaction tx = {};
  k1b_reason reason = decode(bytes, tx);
  if (reason != K1B_REASON_NONE) return reason;
  const Wide v = value_of(tx.v);
  reason = tx.type == kLegacy ? read_legacy_v(v, chain_id, result)
                              : read_chain_and_parity(tx.signed_fields, v, chain_id, result);
  if (reason != K1B_REASON_NONE) return reason;
  if (tx.r.content.size > 32 || tx.s.content.size > 32) return K1B_REASON_BAD_SIGNATURE;
  result.r = tx.r.content;
  result.s = tx.s.content;

  Payload& payload = result.payload;
  payload.body = tx.signed_fields;
  if (tx.type != kLegacy) payload.head.put_byte(tx.type);
  payload.head.put_list_header(payload.body.size + payload.tail.size);
  return K1B_REASON_NONE;
}

}  // namespace k1b::ethereum
