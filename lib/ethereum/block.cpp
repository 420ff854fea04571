#include "lib/ethereum/block.h"

#include "math/ethereum/fields.h"

namespace k1b::ethereum {
namespace {

// Forks add fields to a header, and some chains seal it in their own way. All start alike, with the
// parent, the uncles, the miner, three roots and the filter of logs.
bool is_header(Item item) {
  Item field{};
  if (!item.is_list || !take_all<kHash, kHash, kAddress, kHash, kHash, kHash>(item.content) ||
      !take_item(item.content, field) || !field.is_string(256)) {
    return false;
  }
  while (item.content.size > 0) {
    if (!take_item(item.content, field)) return false;
  }
  return true;
}

bool is_withdrawal(Item item) { return is_record<kUint64, kUint64, kAddress, kUint64>(item); }

bool take_list(Bytes& rest, bool (*is_element)(Item)) {
  Item list{};
  if (!take_item(rest, list) || !list.is_list) return false;
  for (Item element{}; list.content.size > 0;) {
    if (!take_item(list.content, element) || !is_element(element)) return false;
  }
  return true;
}

}  // namespace

std::optional<Bytes> transactions_of(Bytes rlp, k1b_form form) {
  if (!open_list(rlp)) return std::nullopt;
  if (form == K1B_FORM_LIST) return rlp;
  Item item{};
  const bool has_header = form == K1B_FORM_BLOCK || form == K1B_FORM_LOOSE_BLOCK;
  if (has_header && !(take_item(rlp, item) && is_header(item))) return std::nullopt;
  // A header here is that of a block which was given as a body.
  if (!take_item(rlp, item) || !item.is_list || is_header(item)) return std::nullopt;
  if (!take_list(rlp, is_header)) return std::nullopt;
  for (Item more{}; form >= K1B_FORM_LOOSE_BLOCK && rlp.size > 0;) {
    if (!take_item(rlp, more)) return std::nullopt;
  }
  if (rlp.size > 0 && !take_list(rlp, is_withdrawal)) return std::nullopt;
  return rlp.size == 0 ? std::optional(item.content) : std::nullopt;
}

std::optional<Bytes> take_transaction(Bytes& rest) {
  const Bytes before = rest;
  Item item{};
  if (!take_item(rest, item) || item.content.size < 2) return std::nullopt;
  // A legacy one starts with its nonce, where a list of uncles would have a list.
  if (item.is_list && !starts_with_list(item.content))
    return Bytes{before.data, before.size - rest.size};
  // A string has a type first. If it held a legacy one, unwrapping would make that valid.
  if (!item.is_list && item.content.data[0] < kStringBase) return item.content;
  return std::nullopt;
}

}  // namespace k1b::ethereum
