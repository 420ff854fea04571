#include "lib/ethereum/transaction.h"

#include <algorithm>
#include <cstring>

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

// Takes one field off `rest`. Each place in a table below gets its own copy, whose branches the CPU
// can then predict.
template <Field F>
[[gnu::always_inline]] inline bool take(Bytes& rest, Item& item);

template <Field... Fields>
bool take_all(Bytes& from) {
  Bytes rest = from;
  Item item{};
  const bool taken = (take<Fields>(rest, item) && ...);
  from = rest;
  return taken;
}

template <Field... Fields>
bool is_record(Item item) {
  return item.is_list && take_all<Fields...>(item.content) && item.content.empty();
}

template <Field F>
bool is_list_of(Item item) {
  for (Item element{}; item.is_list && !item.content.empty();) {
    if (!take<F>(item.content, element)) return false;
  }
  return item.is_list;
}

// clang-format off
template <Field F>
inline bool take(Bytes& rest, Item& item) {
  if (!take_item(rest, item)) return false;
  if constexpr (F == kUint8)          return item.is_integer(1);
  if constexpr (F == kUint64)         return item.is_integer(8);
  if constexpr (F == kUint256)        return item.is_integer(32);
  if constexpr (F == kInteger)        return item.is_integer(SIZE_MAX);
  if constexpr (F == kBytes)          return !item.is_list;
  if constexpr (F == kAddress)        return item.is_string(20);
  if constexpr (F == kRecipient)      return item.is_string(20) || item.is_string(0);
  if constexpr (F == kHash)           return item.is_string(32);
  if constexpr (F == kHashes)         return is_list_of<kHash>(item);
  if constexpr (F == kAccess)         return is_record<kAddress, kHashes>(item);
  if constexpr (F == kAccesses)       return is_list_of<kAccess>(item);
  if constexpr (F == kAuthorization)  return is_record<kUint256, kAddress, kUint64, kUint8, kUint256, kUint256>(item);
  if constexpr (F == kAuthorizations) return is_list_of<kAuthorization>(item);
}

struct Type {
  bool (*take_signed_fields)(Bytes& rest);
  size_t max_signature_part;  // In bytes, for each of v, r and s, which follow those fields.
};

// By their first byte: legacy, which has none, and EIP-2930, EIP-1559, EIP-4844 and EIP-7702.
constexpr Type kTypes[] = {
    //        chain id  nonce    fees a gas          gas      to          value     data    access     more
    {take_all<          kUint64, kInteger,           kUint64, kRecipient, kInteger, kBytes>,                               SIZE_MAX},
    {take_all<kInteger, kUint64, kInteger,           kUint64, kRecipient, kInteger, kBytes, kAccesses>,                    SIZE_MAX},
    {take_all<kInteger, kUint64, kInteger, kInteger, kUint64, kRecipient, kInteger, kBytes, kAccesses>,                    SIZE_MAX},
    {take_all<kUint256, kUint64, kUint256, kUint256, kUint64, kAddress,   kUint256, kBytes, kAccesses, kUint256, kHashes>, 32},
    {take_all<kUint256, kUint64, kUint256, kUint256, kUint64, kAddress,   kUint256, kBytes, kAccesses, kAuthorizations>,   32},
};
// clang-format on

// Needs at most 32 bytes.
void put_integer(const Item& integer, uint8_t* destination) {
  const Bytes digits = integer.content;
  if (digits.size() == 32) {  // The usual size, copied without a call.
    std::memcpy(destination, digits.data(), 32);
  } else {
    std::copy(digits.begin(), digits.end(), std::fill_n(destination, 32 - digits.size(), 0));
  }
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
  if (!type.take_signed_fields(rest)) return K1B_REASON_MALFORMED;
  const Bytes body = list.content.first(list.content.size() - rest.size());
  Item v{};
  Item r{};
  Item s{};
  const auto take_part = [&](Item& part) {
    return take_item(rest, part) && part.is_integer(type.max_signature_part);
  };
  if (!take_part(v) || !take_part(r) || !take_part(s) || !rest.empty()) return K1B_REASON_MALFORMED;

  const k1b_reason reason = typed ? read_chain_and_parity(body, value_of(v), chain_id, result)
                                  : read_legacy_v(value_of(v), chain_id, result);
  if (reason != K1B_REASON_NONE) return reason;
  if (r.content.size() > 32 || s.content.size() > 32) return K1B_REASON_BAD_SIGNATURE;
  put_integer(r, result.signature.data());
  put_integer(s, &result.signature[32]);

  Payload& payload = result.payload;
  payload.body = body;
  if (typed) payload.head.put_byte(number);
  payload.head.put_list_header(body.size() + payload.tail.bytes().size());
  return K1B_REASON_NONE;
}

}  // namespace k1b::ethereum
