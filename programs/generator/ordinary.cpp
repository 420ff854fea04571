#include "programs/generator/ordinary.h"

#include <secp256k1_recovery.h>
#include <secp256k1_schnorrsig.h>

#include <algorithm>
#include <stdexcept>

namespace k1b::vectors {
namespace {

const secp256k1_context* signer() {
  static const secp256k1_context* const context = secp256k1_context_create(SECP256K1_CONTEXT_NONE);
  return context;
}

void must(int result) {
  if (result != 1) throw std::runtime_error("libsecp256k1 refused to sign");
}

void sign_ecdsa(Row& row, const uint8_t* secret) {
  secp256k1_pubkey key;
  secp256k1_ecdsa_recoverable_signature signature;
  size_t size = row.key.size();
  int id = 0;
  must(secp256k1_ec_pubkey_create(signer(), &key, secret));
  must(secp256k1_ec_pubkey_serialize(
      signer(), row.key.data(), &size, &key,
      row.key_size == 33 ? SECP256K1_EC_COMPRESSED : SECP256K1_EC_UNCOMPRESSED));
  must(secp256k1_ecdsa_sign_recoverable(signer(), &signature, row.digest.data(), secret, nullptr,
                                        nullptr));
  must(secp256k1_ecdsa_recoverable_signature_serialize_compact(signer(), row.signature.data(), &id,
                                                               &signature));
  row.recovery_id = static_cast<uint8_t>(id);
}

// Writes the pair's x-only key, and returns its parity.
uint8_t write_key(const secp256k1_keypair& pair, uint8_t* destination) {
  secp256k1_xonly_pubkey key;
  int parity = 0;
  must(secp256k1_keypair_xonly_pub(signer(), &key, &parity, &pair));
  must(secp256k1_xonly_pubkey_serialize(signer(), destination, &key));
  return static_cast<uint8_t>(parity);
}

}  // namespace

Row signed_row(Check kind, Random& random, uint32_t key_size, size_t message_size) {
  std::array<uint8_t, 32> secret{};
  random.fill(secret);
  Row row;
  random.fill(kind == Check::kTweak ? row.tweak : row.digest);
  if (kind == Check::kEcdsa || kind == Check::kRecover) {
    row.key_size = kind == Check::kRecover ? 65 : key_size;
    sign_ecdsa(row, secret.data());
    return row;
  }
  secp256k1_keypair pair;
  must(secp256k1_keypair_create(signer(), &pair, secret.data()));
  write_key(pair, row.key.data());
  if (kind == Check::kSchnorr) {
    row.message.resize(message_size);
    random.fill(row.message);
    must(secp256k1_schnorrsig_sign_custom(signer(), row.signature.data(), row.message.data(),
                                          message_size, &pair, nullptr));
  } else {
    must(secp256k1_keypair_xonly_tweak_add(signer(), &pair, row.tweak.data()));
    row.parity = write_key(pair, row.output_key.data());
  }
  return row;
}

Row tweaked_generator(const Int& tweak) {
  std::array<uint8_t, 32> secret{};
  ((tweak + 1) % n()).to_bytes(secret);
  secp256k1_keypair sum;
  must(secp256k1_keypair_create(signer(), &sum, secret.data()));
  Row row;
  g().x.to_bytes(std::span(row.key).first(32));
  tweak.to_bytes(row.tweak);
  row.parity = write_key(sum, row.output_key.data());
  return row;
}

Row signed_digest(const std::array<uint8_t, 32>& digest, Random& random) {
  std::array<uint8_t, 32> secret{};
  random.fill(secret);
  Row row = {.digest = digest, .key_size = 65};
  sign_ecdsa(row, secret.data());
  return row;
}

void corrupt(Check kind, Row& row, Random& random) {
  using Field = std::span<uint8_t>;
  const Field key =
      Field(row.key).first(kind == Check::kEcdsa ? std::clamp(row.key_size, 1U, 65U) : 32);
  Field field;
  switch (kind) {
    case Check::kEcdsa:
      field = random.pick<Field>({row.digest, row.signature, key, key.first(1)});
      break;
    case Check::kRecover:
      field = random.pick<Field>({row.digest, row.signature, Field(&row.recovery_id, 1)});
      break;
    case Check::kSchnorr:
      field = random.pick<Field>({row.message.empty() ? key : row.message, row.signature, key});
      break;
    case Check::kTweak:
      field = random.pick<Field>({row.tweak, row.output_key, key, Field(&row.parity, 1)});
      break;
  }
  const size_t bit = random.below(8 * field.size());
  field[bit / 8] ^= static_cast<uint8_t>(1U << bit % 8);
}

}  // namespace k1b::vectors
