// The C entry points for Ethereum. They throw nothing, so they need no memory.
#include "lib/api/arguments.h"
#include "lib/api/entry.h"
#include "lib/api/signers.h"
#include "lib/ethereum/authorization.h"
#include "lib/ethereum/block.h"

namespace {

using k1b::Arguments;
using k1b::Signers;
using k1b::ethereum::Rules;

Arguments arguments_of(k1b_context* context, size_t count) {
  return Arguments(count, context == nullptr ? nullptr : context->helpers());
}

k1b::Outputs outputs_of(Arguments& check, k1b_out address20, uint8_t* valid) {
  return {check.verdicts(valid), {}, check.optional_output(address20, 20)};
}

k1b_status run(k1b::Error (*find)(k1b_context&, const Signers&), k1b_context* context,
               Arguments& check, const Signers& call) {
  check.expect(context != nullptr, K1B_ERROR_NULL_POINTER);
  if (check.refusal() != K1B_OK) return check.refusal();
  k1b_status status = K1B_OK;
  k1b::with_enough_stack([&] { status = find(*context, call).status; });
  return status;
}

// Lists what `take` takes off the bytes that `find` finds. Either may fail.
template <class Find, class Take>
k1b_status list(k1b_bytes rlp, Find find, Take take, k1b_bytes* items, size_t capacity,
                size_t* count) {
  if (count == nullptr || (rlp.data == nullptr && rlp.size > 0) ||
      (items == nullptr && capacity > 0))
    return K1B_ERROR_NULL_POINTER;
  *count = 0;
  std::optional<k1b_bytes> rest = find(rlp);
  if (!rest) return K1B_ERROR_BAD_RLP;
  size_t found = 0;
  for (; rest->size > 0; ++found) {
    const std::optional<k1b_bytes> item = take(*rest);
    if (!item) return K1B_ERROR_BAD_RLP;
    if (found < capacity) items[found] = *item;
  }
  *count = found;
  return found <= capacity ? K1B_OK : K1B_ERROR_NO_ROOM;
}

}  // namespace

k1b_status k1b_ethereum_senders(k1b_context* context, size_t count, const uint8_t* bytes,
                                const uint64_t* offsets, uint64_t chain_id, k1b_high_s high_s,
                                k1b_out address20, uint8_t* valid, uint8_t* reason) {
  const k1b::Visit visit;
  Arguments check = arguments_of(context, count);
  return run(k1b::find_senders, context, check,
             {check.ragged_input(bytes, offsets), count,
              Rules::for_transactions(chain_id, check.rejects(high_s)),
              outputs_of(check, address20, valid), reason});
}

k1b_status k1b_ethereum_senders_of(k1b_context* context, size_t count,
                                   const k1b_bytes* transactions, uint64_t chain_id,
                                   k1b_high_s high_s, k1b_out address20, uint8_t* valid,
                                   uint8_t* reason) {
  const k1b::Visit visit;
  Arguments check = arguments_of(context, count);
  return run(k1b::find_senders, context, check,
             {{check.scattered_input(transactions)},
              count,
              Rules::for_transactions(chain_id, check.rejects(high_s)),
              outputs_of(check, address20, valid),
              reason});
}

k1b_status k1b_ethereum_authorities(k1b_context* context, size_t count,
                                    const k1b_bytes* authorizations, uint64_t chain_id,
                                    k1b_out address20, uint8_t* valid, uint8_t* reason) {
  const k1b::Visit visit;
  Arguments check = arguments_of(context, count);
  return run(k1b::find_authorities, context, check,
             {{check.scattered_input(authorizations)},
              count,
              Rules::for_authorizations(chain_id),
              outputs_of(check, address20, valid),
              reason});
}

k1b_status k1b_ethereum_split(k1b_bytes rlp, k1b_form form, k1b_bytes* transactions,
                              size_t capacity, size_t* count) {
  if (form < K1B_FORM_BLOCK || form > K1B_FORM_LOOSE_BODY) return K1B_ERROR_UNKNOWN_FORM;
  const auto find = [form](k1b_bytes bytes) { return k1b::ethereum::transactions_of(bytes, form); };
  return list(rlp, find, k1b::ethereum::take_transaction, transactions, capacity, count);
}

k1b_status k1b_ethereum_authorizations(k1b_bytes transaction, k1b_bytes* authorizations,
                                       size_t capacity, size_t* count) {
  return list(transaction, k1b::ethereum::authorizations_of, k1b::ethereum::take_authorization,
              authorizations, capacity, count);
}
