/* The one-row calls with their arguments and results by value, since Go puts on its heap whatever
 * it lends to C by a pointer. */
#include <k1batch.h>

#include "columns.h"

typedef struct {
  uint8_t at[32];
} bytes32;

typedef struct {
  uint8_t at[64];
} bytes64;

typedef struct {
  k1b_status status;
  uint8_t valid;
} verdict;

typedef struct {
  verdict is;
  uint8_t key[65];
  uint8_t address[20];
} signer;

static inline verdict verify_ecdsa_one(bytes32 digest, bytes64 signature, public_key key,
                                       k1b_high_s high_s) {
  verdict is = {0, 0};
  is.status = k1b_ecdsa_verify_one(digest.at, signature.at, key.bytes, key.size, high_s, &is.valid);
  return is;
}

static inline signer recover_one(bytes32 digest, bytes64 signature, uint8_t id, k1b_high_s high_s,
                                 bool wants_address) {
  signer found = {{0, 0}, {0}, {0}};
  found.is.status = k1b_ecdsa_recover_one(digest.at, signature.at, id, high_s, found.key,
                                          wants_address ? found.address : NULL, &found.is.valid);
  return found;
}

static inline verdict verify_schnorr_one(const uint8_t* message, size_t size, bytes64 signature,
                                         bytes32 key) {
  verdict is = {0, 0};
  is.status = k1b_schnorr_verify_one(message, size, signature.at, key.at, &is.valid);
  return is;
}

static inline verdict check_tweak_one(bytes32 internal_key, bytes32 tweak, bytes32 output_key,
                                      uint8_t parity) {
  verdict is = {0, 0};
  is.status = k1b_tweak_check_one(internal_key.at, tweak.at, output_key.at, parity, &is.valid);
  return is;
}
