#include "lib/ethereum/transaction.h"

#include <algorithm>

namespace k1b::ethereum {
namespace {

// What go-ethereum's decoder takes for a field. Its limits differ between types of transaction.
enum class Field : uint8_t {
  kUint8,
  kUint64,
  kUint256,
  kInteger,  // Of any size.
  kBytes,
  kAddress,
  kRecipient,  // An address, or nothing to create a contract.
  kHash,
  kHashes,
  kAccess,
  kAccesses,
  kAuthorization,
  kAuthorizations,
};
using enum Field;
using Fields = std::span<const Field>;

// clang-format off
// The signed fields. y parity (or v), r and s follow them.
//                                chain id  nonce    fees a gas          gas      to          value     data    access     more
constexpr Field kLegacy[] =     {           kUint64, kInteger,           kUint64, kRecipient, kInteger, kBytes};
constexpr Field kAccessList[] = {kInteger,  kUint64, kInteger,           kUint64, kRecipient, kInteger, kBytes, kAccesses};
constexpr Field kDynamicFee[] = {kInteger,  kUint64, kInteger, kInteger, kUint64, kRecipient, kInteger, kBytes, kAccesses};
constexpr Field kBlob[] =       {kUint256,  kUint64, kUint256, kUint256, kUint64, kAddress,   kUint256, kBytes, kAccesses, kUint256, kHashes};
constexpr Field kSetCode[] =    {kUint256,  kUint64, kUint256, kUint256, kUint64, kAddress,   kUint256, kBytes, kAccesses, kAuthorizations};
// clang-format on

constexpr Field kAccessFields[] = {kAddress, kHashes};
constexpr Field kAuthorizationFields[] = {kUint256, kAddress, kUint64, kUint8, kUint256, kUint256};

struct Type {
  Fields fields;
  Field signature_part;
};

// By their first byte. A legacy transaction has none, and no type is 0.
constexpr Type kTypes[] = {
    {kLegacy, kInteger},      // With or without EIP-155
    {kAccessList, kInteger},  // EIP-2930
    {kDynamicFee, kInteger},  // EIP-1559
    {kBlob, kUint256},        // EIP-4844
    {kSetCode, kUint256},     // EIP-7702
};

bool take(Bytes& rest, Field field, Item& item);

bool take_all(Bytes& rest, Fields fields) {
  Item item{};
  return std::all_of(fields.begin(), fields.end(),
                     [&](Field field) { return take(rest, field, item); });
}

bool is_record(Item item, Fields fields) {
  return item.is_list && take_all(item.content, fields) && item.content.empty();
}

bool is_list_of(Item item, Field field) {
  for (Item element{}; item.is_list && !item.content.empty();) {
    if (!take(item.content, field, element)) return false;
  }
  return item.is_list;
}

// Takes one field off `rest`. It recurses only as deep as the table above.
bool take(Bytes& rest, Field field, Item& item) {
  if (!take_item(rest, item)) return false;
  // clang-format off
  switch (field) {
    case kUint8:          return item.is_integer(1);
    case kUint64:         return item.is_integer(8);
    case kUint256:        return item.is_integer(32);
    case kInteger:        return item.is_integer(SIZE_MAX);
    case kBytes:          return !item.is_list;
    case kAddress:        return item.is_string(20);
    case kRecipient:      return item.is_string(20) || item.is_string(0);
    case kHash:           return item.is_string(32);
    case kHashes:         return is_list_of(item, kHash);
    case kAccess:         return is_record(item, kAccessFields);
    case kAccesses:       return is_list_of(item, kAccess);
    case kAuthorization:  return is_record(item, kAuthorizationFields);
    case kAuthorizations: return is_list_of(item, kAuthorization);
  }
  // clang-format on
  return false;
}

__extension__ using Wide = unsigned __int128;

// All that would not fit read as one value, which is no chain id and no v.
Wide value_of(const Item& integer) {
  if (integer.content.size() > sizeof(Wide)) return ~Wide{0};
  Wide value = 0;
  for (const uint8_t byte : integer.content) value = value << 8 | byte;
  return value;
}

// v is 27 + parity, or under EIP-155 35 + 2 * chain id + parity, and then the chain id is signed.
k1b_reason read_legacy_v(Wide v, uint64_t chain_id, Signed& result) {
  result.recovery_id = (v & 1) == 0 ? 1 : 0;
  if (v == 27 || v == 28) return K1B_REASON_NONE;
  if (v < 35) return K1B_REASON_BAD_SIGNATURE;
  if ((v - 35) / 2 != chain_id) return K1B_REASON_WRONG_CHAIN;
  for (const uint64_t value : {chain_id, uint64_t{0}, uint64_t{0}}) {
    result.payload.tail.put_integer(value);
  }
  return K1B_REASON_NONE;
}

k1b_reason read_chain_and_parity(Bytes body, Wide parity, uint64_t chain_id, Signed& result) {
  Item chain{};
  take_item(body, chain);
  if (value_of(chain) != chain_id) return K1B_REASON_WRONG_CHAIN;
  if (parity > 1) return K1B_REASON_BAD_SIGNATURE;
  result.recovery_id = static_cast<uint8_t>(parity);
  return K1B_REASON_NONE;
}

}  // namespace

k1b_reason parse_transaction(Bytes transaction, uint64_t chain_id, Signed& result) {
  if (transaction.size() > K1B_MAX_TRANSACTION_SIZE) return K1B_REASON_TOO_LARGE;
  if (transaction.size() < 2) return K1B_REASON_MALFORMED;
  const bool typed = transaction[0] < kStringBase;
  const uint8_t number = typed ? transaction[0] : 0;
  if (typed && (number == 0 || number >= std::size(kTypes))) return K1B_REASON_UNKNOWN_TYPE;
  const Type& type = kTypes[number];

  Bytes rest = transaction.subspan(typed ? 1 : 0);
  Item list{};
  if (!take_item(rest, list) || !list.is_list || !rest.empty()) return K1B_REASON_MALFORMED;
  rest = list.content;
  if (!take_all(rest, type.fields)) return K1B_REASON_MALFORMED;
  const Bytes body = list.content.first(list.content.size() - rest.size());
  Item v{};
  Item r{};
  Item s{};
  for (Item* part : {&v, &r, &s}) {
    if (!take(rest, type.signature_part, *part)) return K1B_REASON_MALFORMED;
  }
  if (!rest.empty()) return K1B_REASON_MALFORMED;

  const k1b_reason reason = typed ? read_chain_and_parity(body, value_of(v), chain_id, result)
                                  : read_legacy_v(value_of(v), chain_id, result);
  if (reason != K1B_REASON_NONE) return reason;
  if (r.content.size() > 32 || s.content.size() > 32) return K1B_REASON_BAD_SIGNATURE;
  std::copy_backward(r.content.begin(), r.content.end(), result.signature.begin() + 32);
  std::copy_backward(s.content.begin(), s.content.end(), result.signature.end());

  Payload& payload = result.payload;
  payload.body = body;
  if (typed) payload.head.put_byte(number);
  payload.head.put_list_header(body.size() + payload.tail.bytes().size());
  return K1B_REASON_NONE;
}

}  // namespace k1b::ethereum
