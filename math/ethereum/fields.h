// What go-ethereum's decoder takes for each kind of field.
#pragma once

#include "math/ethereum/rlp.h"

namespace k1b::ethereum {

enum Field : uint8_t {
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
  kBlob,
  kBlobs,
  kPoint,  // A commitment or a proof.
  kPoints,
};

// Takes one field off `rest`. Each use gets its own copy, whose branches a CPU can then predict.
template <Field F>
K1B_ALWAYS_INLINE bool take(Bytes& rest, Item& item);

template <Field... Fields>
K1B_INLINE bool take_all(Bytes& from) {
  Bytes rest = from;
  Item item{};
  const bool taken = (take<Fields>(rest, item) && ...);
  from = rest;
  return taken;
}

template <Field... Fields>
K1B_INLINE bool is_record(Item item) {
  return item.is_list && take_all<Fields...>(item.content) && item.content.size == 0;
}

template <Field F>
K1B_INLINE bool is_list_of(Item item) {
  if (!item.is_list) return false;
  for (Item element{}; item.content.size > 0;) {
    if (!take<F>(item.content, element)) return false;
  }
  return true;
}

// clang-format off
template <Field F>
K1B_ALWAYS_INLINE bool take(Bytes& rest, Item& item) {
  if (!take_item(rest, item)) return false;
  if      constexpr (F == kUint8)          return item.is_integer(1);
  else if constexpr (F == kUint64)         return item.is_integer(8);
  else if constexpr (F == kUint256)        return item.is_integer(32);
  else if constexpr (F == kInteger)        return item.is_integer(SIZE_MAX);
  else if constexpr (F == kBytes)          return !item.is_list;
  else if constexpr (F == kAddress)        return item.is_string(20);
  else if constexpr (F == kRecipient)      return item.is_string(20) || item.is_string(0);
  else if constexpr (F == kHash)           return item.is_string(32);
  else if constexpr (F == kHashes)         return is_list_of<kHash>(item);
  else if constexpr (F == kAccess)         return is_record<kAddress, kHashes>(item);
  else if constexpr (F == kAccesses)       return is_list_of<kAccess>(item);
  else if constexpr (F == kAuthorization)  return is_record<kUint256, kAddress, kUint64, kUint8, kUint256, kUint256>(item);
  else if constexpr (F == kAuthorizations) return is_list_of<kAuthorization>(item);
  else if constexpr (F == kBlob)           return item.is_string(131072);
  else if constexpr (F == kBlobs)          return is_list_of<kBlob>(item);
  else if constexpr (F == kPoint)          return item.is_string(48);
  else if constexpr (F == kPoints)         return is_list_of<kPoint>(item);
}
// clang-format on

__extension__ using Wide = unsigned __int128;

// All that would not fit read as one value, which is no chain id and no v.
K1B_INLINE Wide value_of(const Item& integer) {
  if (integer.content.size > sizeof(Wide)) return ~Wide{0};
  Wide value = 0;
  K1B_NO_UNROLL
  for (size_t i = 0; i < integer.content.size; ++i) value = value << 8 | integer.content.data[i];
  return value;
}

}  // namespace k1b::ethereum
