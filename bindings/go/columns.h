/* The calls on slices of arrays, with plain pointers to bytes: columns.go says why. */
#include <k1batch.h>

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
