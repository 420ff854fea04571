/* Signs with the program's own libsecp256k1, and checks the signatures with k1batch. */
#include <k1batch.h>
#include <secp256k1.h>
#include <stdio.h>

int main(void) {
  const uint8_t secret[32] = {7};
  const uint8_t digests[2][32] = {{1}, {2}};
  const uint32_t key_size = 33;
  uint8_t key[33];
  uint8_t compact[64];
  uint8_t valid[2] = {9, 9};
  size_t size = sizeof key;
  secp256k1_pubkey pubkey;
  secp256k1_ecdsa_signature signature;
  secp256k1_context* own = secp256k1_context_create(SECP256K1_CONTEXT_NONE);
  k1b_context* context = NULL;
  k1b_info info = {0};
  const int ran =
      secp256k1_ec_pubkey_create(own, &pubkey, secret) &&
      secp256k1_ec_pubkey_serialize(own, key, &size, &pubkey, SECP256K1_EC_COMPRESSED) &&
      secp256k1_ecdsa_sign(own, &signature, digests[0], secret, NULL, NULL) &&
      secp256k1_ecdsa_signature_serialize_compact(own, compact, &signature) &&
      k1b_open(NULL, &context) == K1B_OK && k1b_self_test(context) == K1B_OK &&
      k1b_ecdsa_verify(context, 2, (k1b_in){digests, 32}, (k1b_in){compact, 0}, (k1b_in){key, 0},
                       (k1b_in){&key_size, 0}, K1B_HIGH_S_REJECT, valid) == K1B_OK &&
      k1b_get_info(context, &info, sizeof info) == K1B_OK;
  k1b_close(context);
  secp256k1_context_destroy(own);
  printf("%d %d, %d faults\n", valid[0], valid[1], (int)info.cpu_faults);
  return !ran;
}
