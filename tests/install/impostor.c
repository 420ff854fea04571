/* A program whose own libsecp256k1 is no use to k1batch: each function fails, and is counted. */
#include <k1batch.h>
#include <stdio.h>

static int calls;

#define IMPOSTOR(name) \
  int secp256k1_##name(void) { return ++calls < 0; }

IMPOSTOR(selftest)
IMPOSTOR(ec_pubkey_parse)
IMPOSTOR(ec_pubkey_serialize)
IMPOSTOR(ecdsa_recover)
IMPOSTOR(ecdsa_recoverable_signature_parse_compact)
IMPOSTOR(ecdsa_signature_normalize)
IMPOSTOR(ecdsa_signature_parse_compact)
IMPOSTOR(ecdsa_signature_parse_der)
IMPOSTOR(ecdsa_signature_serialize_compact)
IMPOSTOR(ecdsa_verify)
IMPOSTOR(schnorrsig_verify)
IMPOSTOR(xonly_pubkey_parse)
IMPOSTOR(xonly_pubkey_tweak_add_check)
const void* const secp256k1_context_static = NULL;

int main(void) {
  const uint8_t der[] = {0x30, 6, 2, 1, 1, 2, 1, 1};
  const uint8_t digest[32] = {1};
  const uint8_t id = 0;
  const k1b_out unwanted = {NULL, 0};
  uint8_t signature[64];
  uint8_t valid = 0;
  k1b_context* context = NULL;
  k1b_status status = k1b_open(NULL, &context); /* Its self-test makes all four checks. */
  k1b_signature_from_der(der, sizeof der, signature);
  if (status == K1B_OK) {
    status = k1b_ecdsa_recover(context, 1, (k1b_in){digest, 0}, (k1b_in){signature, 0},
                               (k1b_in){&id, 0}, K1B_HIGH_S_ACCEPT, unwanted, unwanted, &valid);
  }
  k1b_close(context);
  printf("%s, valid %d, %d calls to the program's copy\n", k1b_status_string(status), valid, calls);
  return 0;
}
