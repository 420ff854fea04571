/* The calls on slices of arrays, with plain pointers to bytes: with_cgo.go says why. */
#pragma once

#include <k1batch.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
  uint8_t bytes[65];
  uint32_t size;
} public_key;

static inline k1b_status verify_ecdsa(k1b_context* context, size_t count, const uint8_t* digests,
                                      const uint8_t* signatures, const uint8_t* keys,
                                      k1b_high_s high_s, uint8_t* valid) {
  const k1b_in sizes = {keys ? keys + offsetof(public_key, size) : NULL, sizeof(public_key)};
  return k1b_ecdsa_verify(context, count, (k1b_in){digests, 32}, (k1b_in){signatures, 64},
                          (k1b_in){keys, sizeof(public_key)}, sizes, high_s, valid);
}

static inline k1b_status recover_keys(k1b_context* context, size_t count, const uint8_t* digests,
                                      const uint8_t* signatures, const uint8_t* ids,
                                      k1b_high_s high_s, uint8_t* keys, uint8_t* addresses,
                                      uint8_t* valid) {
  return k1b_ecdsa_recover(context, count, (k1b_in){digests, 32}, (k1b_in){signatures, 64},
                           (k1b_in){ids, 1}, high_s, (k1b_out){keys, 65}, (k1b_out){addresses, 20},
                           valid);
}

static inline k1b_status verify_schnorr(k1b_context* context, size_t count, const uint8_t* messages,
                                        const uint8_t* signatures, const uint8_t* keys,
                                        uint8_t* valid) {
  return k1b_schnorr_verify(context, count, (k1b_in){messages, 32}, 32, (k1b_in){signatures, 64},
                            (k1b_in){keys, 32}, valid);
}

static inline k1b_status check_tweaks(k1b_context* context, size_t count,
                                      const uint8_t* internal_keys, const uint8_t* tweaks,
                                      const uint8_t* output_keys, const uint8_t* parities,
                                      uint8_t* valid) {
  return k1b_tweak_check(context, count, (k1b_in){internal_keys, 32}, (k1b_in){tweaks, 32},
                         (k1b_in){output_keys, 32}, (k1b_in){parities, 1}, valid);
}

static inline k1b_status senders(k1b_context* context, size_t count, const uint8_t* bytes,
                                 const uint64_t* offsets, uint64_t chain_id, k1b_high_s high_s,
                                 uint8_t* addresses, uint8_t* valid, uint8_t* reasons) {
  return k1b_ethereum_senders(context, count, bytes, offsets, chain_id, high_s,
                              (k1b_out){addresses, 20}, valid, reasons);
}

/* C may not store a pointer to Go's memory in Go's memory. So an item crosses as its offset and its
 * size, and its k1b_bytes lies in C's memory, for the time of one call. */
typedef struct {
  uintptr_t offset, size;
} item;

static inline k1b_bytes* room_for(size_t count) {
  return (k1b_bytes*)malloc((count + 1) * sizeof(k1b_bytes));
}

/* NULL if memory is short. */
static inline k1b_bytes* point_into(const uint8_t* base, const uint8_t* items, size_t count) {
  k1b_bytes* all = room_for(count);
  for (size_t i = 0; all != NULL && i < count; ++i) {
    const item each = ((const item*)items)[i];
    all[i] = (k1b_bytes){base ? base + each.offset : NULL, each.size};
  }
  return all;
}

static inline k1b_status verify_messages(k1b_context* context, size_t count, const uint8_t* bytes,
                                         const uint8_t* items, const uint8_t* signatures,
                                         const uint8_t* keys, uint8_t* valid) {
  k1b_bytes* all = point_into(bytes, items, count);
  if (all == NULL) return K1B_ERROR_HOST_MEMORY;
  const k1b_status status = k1b_schnorr_verify_messages(
      context, count, all, (k1b_in){signatures, 64}, (k1b_in){keys, 32}, valid);
  free(all);
  return status;
}

static inline k1b_status authorities(k1b_context* context, size_t count, const uint8_t* bytes,
                                     const uint8_t* items, uint64_t chain_id, uint8_t* addresses,
                                     uint8_t* valid, uint8_t* reasons) {
  k1b_bytes* all = point_into(bytes, items, count);
  if (all == NULL) return K1B_ERROR_HOST_MEMORY;
  const k1b_status status = k1b_ethereum_authorities(context, count, all, chain_id,
                                                     (k1b_out){addresses, 20}, valid, reasons);
  free(all);
  return status;
}

static inline k1b_status hash_items(k1b_context* context, size_t count, const uint8_t* bytes,
                                    const uint8_t* items, bool are_transactions, uint8_t* digests) {
  k1b_bytes* all = point_into(bytes, items, count);
  if (all == NULL) return K1B_ERROR_HOST_MEMORY;
  const k1b_status status = (are_transactions ? k1b_ethereum_hashes : k1b_keccak256)(
      context, count, all, (k1b_out){digests, 32});
  free(all);
  return status;
}

/* The authorizations of a transaction, or else the transactions in that form. */
static inline k1b_status find_items(const uint8_t* rlp, size_t size, bool in_transaction,
                                    k1b_form form, uint8_t* items, size_t capacity, size_t* count) {
  const k1b_bytes whole = {rlp, size};
  k1b_bytes* all = room_for(capacity);
  if (all == NULL) return K1B_ERROR_HOST_MEMORY;
  const k1b_status status = in_transaction
                                ? k1b_ethereum_authorizations(whole, all, capacity, count)
                                : k1b_ethereum_split(whole, form, all, capacity, count);
  for (size_t i = 0; status == K1B_OK && i < *count; ++i)
    ((item*)items)[i] = (item){(uintptr_t)(all[i].data - rlp), all[i].size};
  free(all);
  return status;
}

static inline k1b_status add_transaction(k1b_batch* batch, const uint8_t* bytes, size_t size,
                                         uint64_t chain_id, k1b_high_s high_s, size_t* row,
                                         size_t* authorizations) {
  return k1b_batch_add_transaction(batch, (k1b_bytes){bytes, size}, chain_id, high_s, row,
                                   authorizations);
}

static inline k1b_status batch_result(const k1b_batch* batch, size_t row, uint8_t* valid,
                                      uint8_t* reason, uint8_t* key, uint8_t* address) {
  const k1b_status status = k1b_batch_result(batch, row, valid, key, address);
  return status != K1B_OK || *valid ? status : k1b_batch_reason(batch, row, reason);
}

/* with_cgo.go has it. */
void k1batch_go_done(uintptr_t handle, k1b_status status);

static inline void on_done(void* user, k1b_status status) {
  k1batch_go_done((uintptr_t)user, status);
}

static inline k1b_status submit(k1b_batch* batch, uintptr_t handle) {
  return k1b_batch_submit(batch, on_done, (void*)handle);
}
