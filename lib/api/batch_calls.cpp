// The C entry points of batches.
#include "lib/api/arguments.h"
#include "lib/api/batch.h"
#include "lib/api/entry.h"
#include "lib/ethereum/authorization.h"
#include "lib/ethereum/decoder.h"
#include "lib/request/packing.h"

namespace {

using k1b::deref;
using k1b::enter;
using k1b::require_all;
using k1b::RowStore;
using k1b::ethereum::Rules;

bool rejects(k1b_high_s high_s) {
  k1b::Arguments check(1);
  const bool reject = check.rejects(high_s);
  k1b::Error{check.refusal()}.throw_if_failed();
  return reject;
}

// A refused argument is a failed add too, so `add_row` checks them.
template <class AddRow>
k1b_status add(k1b_batch* batch, size_t* row, AddRow add_row) {
  const k1b_status status = enter([&] {
    const size_t number = deref(batch).add(add_row);
    if (row != nullptr) *row = number;
  });
  // It may have failed before it reached the batch.
  if (status == K1B_ERROR_HOST_MEMORY && batch != nullptr) batch->note_failed_add();
  return status;
}

// Returns the sender's row. The engines decode a short transaction, side by side with others.
size_t add_transaction(RowStore& store, k1b_bytes transaction, const Rules& rules,
                       size_t hash_width, size_t* authorizations) {
  using k1b::ethereum::take_authorization;
  k1b_bytes list = {};
  if (authorizations != nullptr)
    list = k1b::ethereum::authorizations_of(transaction).value_or(list);
  size_t count = 0;
  for (k1b_bytes rest = list; rest.size > 0; ++count) take_authorization(rest);
  const size_t first = store.reserve(1 + count);

  std::optional<k1b::ethereum::Decoder> decoder;
  const auto put_decoded = [&](size_t row, const Rules& its_rules, k1b_bytes bytes) {
    if (!decoder) decoder.emplace(hash_width);
    store.put(row, k1b::kRecoverShape, {}, its_rules.reason_against(bytes),
              [&](uint8_t* packed) { decoder->pack(packed, its_rules, bytes); });
  };
  if (transaction.size > k1b::Extra::kShort) {
    put_decoded(first, rules, transaction);
  } else {
    store.put(first, k1b::kTransactionShape, transaction, rules.reason_against(transaction),
              [&](uint8_t* packed) {
                k1b::pack_transaction(packed, rules.chain_id, rules.reject_high_s);
              });
  }
  for (size_t i = 1; i <= count; ++i)
    put_decoded(first + i, Rules::for_authorizations(rules.chain_id), take_authorization(list));
  if (decoder) decoder->finish();
  if (authorizations != nullptr) *authorizations = count;
  return first;
}

}  // namespace

k1b_status k1b_batch_create(k1b_context* context, k1b_batch** batch) {
  if (batch == nullptr) return K1B_ERROR_NULL_POINTER;
  *batch = nullptr;
  return k1b::enter_with_stack([&] { *batch = new k1b_batch(deref(context)); });
}

void k1b_batch_destroy(k1b_batch* batch) {
  const k1b::Visit visit;
  if (batch != nullptr) batch->destroy();
}

k1b_status k1b_batch_clear(k1b_batch* batch) {
  return enter([&] { deref(batch).clear(); });
}

k1b_status k1b_batch_add_ecdsa(k1b_batch* batch, const uint8_t* digest32,
                               const uint8_t* signature64, const uint8_t* pubkey,
                               size_t pubkey_size, k1b_high_s high_s, size_t* row) {
  return add(batch, row, [&](RowStore& store) {
    require_all({digest32, signature64});
    if (pubkey_size > 0) require_all({pubkey});
    const bool reject = rejects(high_s);
    return store.add(k1b::ecdsa_shape(pubkey_size), {}, [&](uint8_t* packed) {
      k1b::pack_ecdsa(packed, digest32, signature64, pubkey, pubkey_size, reject);
    });
  });
}

k1b_status k1b_batch_add_recover(k1b_batch* batch, const uint8_t* digest32,
                                 const uint8_t* signature64, uint8_t recovery_id, k1b_high_s high_s,
                                 size_t* row) {
  return add(batch, row, [&](RowStore& store) {
    require_all({digest32, signature64});
    const bool reject = rejects(high_s);
    return store.add(k1b::kRecoverShape, {}, [&](uint8_t* packed) {
      k1b::pack_recover(packed, digest32, signature64, recovery_id, reject);
    });
  });
}

k1b_status k1b_batch_add_schnorr(k1b_batch* batch, const uint8_t* message, size_t message_size,
                                 const uint8_t* signature64, const uint8_t* pubkey32, size_t* row) {
  return add(batch, row, [&](RowStore& store) {
    k1b::require(message_size <= K1B_MAX_MESSAGE_SIZE, K1B_ERROR_MESSAGE_TOO_LONG);
    require_all({signature64, pubkey32});
    if (message_size > 0) require_all({message});
    return store.add(k1b::kSchnorrShape, {message, k1b::long_message_size(message_size)},
                     [&](uint8_t* packed) {
                       k1b::pack_schnorr(packed, message, message_size, signature64, pubkey32);
                     });
  });
}

k1b_status k1b_batch_add_tweak(k1b_batch* batch, const uint8_t* internal_key32,
                               const uint8_t* tweak32, const uint8_t* output_key32, uint8_t parity,
                               size_t* row) {
  return add(batch, row, [&](RowStore& store) {
    require_all({internal_key32, tweak32, output_key32});
    return store.add(k1b::kTweakShape, {}, [&](uint8_t* packed) {
      k1b::pack_tweak(packed, internal_key32, tweak32, output_key32, parity);
    });
  });
}

k1b_status k1b_batch_add_transaction(k1b_batch* batch, k1b_bytes transaction, uint64_t chain_id,
                                     k1b_high_s high_s, size_t* row, size_t* authorizations) {
  return add(batch, row, [&](RowStore& store) {
    if (transaction.size > 0) require_all({transaction.data});
    return add_transaction(store, transaction, Rules::for_transactions(chain_id, rejects(high_s)),
                           batch->hash_width(), authorizations);
  });
}

k1b_status k1b_batch_submit(k1b_batch* batch, void (*done)(void* user, k1b_status status),
                            void* user) {
  return k1b::enter_with_stack([&] { deref(batch).submit(done, user); });
}

k1b_status k1b_batch_wait(k1b_batch* batch) {
  const k1b::Visit visit;
  return batch == nullptr ? K1B_ERROR_NULL_POINTER : batch->wait();
}

k1b_status k1b_batch_result(const k1b_batch* batch, size_t row, uint8_t* valid, uint8_t* pubkey65,
                            uint8_t* address20) {
  return enter([&] {
    require_all({valid});
    *valid = deref(batch).result(row, pubkey65, address20) == K1B_REASON_NONE ? 1 : 0;
  });
}

k1b_status k1b_batch_reason(const k1b_batch* batch, size_t row, k1b_reason* reason) {
  return enter([&] {
    require_all({reason});
    *reason = deref(batch).result(row, nullptr, nullptr);
  });
}
