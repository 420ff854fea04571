#include "programs/generator/oracles.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <secp256k1_recovery.h>
#include <secp256k1_schnorrsig.h>

#include "programs/generator/hashes.h"
#include "programs/generator/numbers.h"

namespace k1b::vectors {
namespace {

Answer verdict(bool valid) { return {.valid = valid ? uint8_t{1} : uint8_t{0}}; }

Int first_32(std::span<const uint8_t> bytes) { return Int::from_bytes(bytes.first(32)); }
Int last_32(std::span<const uint8_t> bytes) { return Int::from_bytes(bytes.last(32)); }

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

bool openssl_verifies(Row row) {
  // OpenSSL also reads the one-byte encoding of infinity, which is no key.
  if (row.key_size < 2 || row.key_size > row.key.size()) return false;
  char group[] = "secp256k1";
  OSSL_PARAM parameters[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, group, 0),
      OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, row.key.data(), row.key_size),
      OSSL_PARAM_construct_end()};
  const Owned<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr),
                                  EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  EVP_PKEY_fromdata_init(maker.get());
  EVP_PKEY_fromdata(maker.get(), &made, EVP_PKEY_PUBLIC_KEY, parameters);
  const Owned<EVP_PKEY> key(made, EVP_PKEY_free);
  bool valid = false;
  if (key) {
    const Owned<EVP_PKEY_CTX> verifier(EVP_PKEY_CTX_new(made, nullptr), EVP_PKEY_CTX_free);
    const Bytes der = to_der(row.signature);
    valid = EVP_PKEY_verify_init(verifier.get()) == 1 &&
            EVP_PKEY_verify(verifier.get(), der.data(), der.size(), row.digest.data(), 32) == 1;
  }
  ERR_clear_error();
  return valid;
}

Answer openssl_recovers(const Row& row) {
  const Int r = first_32(row.signature);
  const Int s = last_32(row.signature);
  if (row.recovery_id > 3 || r == 0 || r >= n() || s == 0 || s >= n()) return {};
  const auto nonce = Point::lift(row.recovery_id >= 2 ? r + n() : r, row.recovery_id % 2 == 1);
  if (!nonce) return {};
  const Point key = inverse_mod(r, n()) * (s * *nonce + -first_32(row.digest) * g());
  if (key.is_infinity()) return {};
  std::array<uint8_t, 65> bytes = {4};
  key.x.to_bytes(std::span(bytes).subspan(1, 32));
  key.y.to_bytes(std::span(bytes).last(32));
  return recovered(bytes);
}

// Whether a * (the row's x-only key) + b * G has this x and this parity of y.
bool openssl_sum_is(const Row& row, const Int& a, const Int& b, const Int& x, int parity) {
  const auto key = Point::lift(first_32(row.key), false);
  return key && b < n() && parity <= 1 && Point::lift(x, parity == 1) == a * *key + b * g();
}

}  // namespace

Answer recovered(const std::array<uint8_t, 65>& key) {
  Answer answer = {.valid = 1, .key = key};
  const Hash hash = keccak(std::span(key).subspan(1));
  std::copy(hash.begin() + 12, hash.end(), answer.address.begin());
  return answer;
}

Bytes to_der(const std::array<uint8_t, 64>& signature) {
  const Owned<ECDSA_SIG> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), BN_dup(first_32(signature).get()), BN_dup(last_32(signature).get()));
  Bytes der(72);
  uint8_t* end = der.data();
  der.resize(static_cast<size_t>(i2d_ECDSA_SIG(pair.get(), &end)));
  return der;
}

Answer ask_libsecp256k1(Check kind, const Row& row, k1b_high_s high_s) {
  const secp256k1_context* context = secp256k1_context_static;
  const uint8_t* signature = row.signature.data();
  if (kind == Check::kSchnorr || kind == Check::kTweak) {
    secp256k1_xonly_pubkey key;
    if (secp256k1_xonly_pubkey_parse(context, &key, row.key.data()) == 0) return {};
    return verdict(1 ==
                   (kind == Check::kSchnorr
                        ? secp256k1_schnorrsig_verify(context, signature, row.message.data(),
                                                      row.message.size(), &key)
                        : secp256k1_xonly_pubkey_tweak_add_check(
                              context, row.output_key.data(), row.parity, &key, row.tweak.data())));
  }
  secp256k1_ecdsa_signature plain;
  secp256k1_pubkey key;
  if (secp256k1_ecdsa_signature_parse_compact(context, &plain, signature) == 0) return {};
  if (high_s == K1B_HIGH_S_ACCEPT) secp256k1_ecdsa_signature_normalize(context, &plain, &plain);
  if (kind == Check::kEcdsa) {
    return verdict(secp256k1_ec_pubkey_parse(context, &key, row.key.data(), row.key_size) == 1 &&
                   secp256k1_ecdsa_verify(context, &plain, row.digest.data(), &key) == 1);
  }
  if (row.recovery_id > 3 || secp256k1_ecdsa_signature_normalize(context, nullptr, &plain) == 1)
    return {};
  secp256k1_ecdsa_recoverable_signature recoverable;
  secp256k1_ecdsa_recoverable_signature_parse_compact(context, &recoverable, signature,
                                                      row.recovery_id);
  if (secp256k1_ecdsa_recover(context, &key, &recoverable, row.digest.data()) == 0) return {};
  std::array<uint8_t, 65> bytes{};
  size_t size = bytes.size();
  secp256k1_ec_pubkey_serialize(context, bytes.data(), &size, &key, SECP256K1_EC_UNCOMPRESSED);
  return recovered(bytes);
}

Answer ask_openssl(Check kind, const Row& row, k1b_high_s high_s) {
  if (kind == Check::kTweak)
    return verdict(
        openssl_sum_is(row, 1, first_32(row.tweak), first_32(row.output_key), row.parity));
  if (kind == Check::kSchnorr) {
    const Hash e =
        challenge(std::span(row.signature).first(32), std::span(row.key).first(32), row.message);
    return verdict(openssl_sum_is(row, -Int::from_bytes(e), last_32(row.signature),
                                  first_32(row.signature), 0));
  }
  if (high_s == K1B_HIGH_S_REJECT && last_32(row.signature) > n() / 2) return {};
  return kind == Check::kEcdsa ? verdict(openssl_verifies(row)) : openssl_recovers(row);
}

std::optional<std::array<uint8_t, 64>> from_der(std::span<const uint8_t> der) {
  const secp256k1_context* context = secp256k1_context_static;
  secp256k1_ecdsa_signature parsed;
  if (der.empty() ||
      secp256k1_ecdsa_signature_parse_der(context, &parsed, der.data(), der.size()) == 0)
    return {};
  std::array<uint8_t, 64> signature{};
  secp256k1_ecdsa_signature_serialize_compact(context, signature.data(), &parsed);
  return signature;
}

}  // namespace k1b::vectors
