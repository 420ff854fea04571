// The verdicts that define the library's.
#include <secp256k1.h>
#include <secp256k1_extrakeys.h>
#include <secp256k1_recovery.h>
#include <secp256k1_schnorrsig.h>

#include <bit>
#include <cstdio>

#include "lib/cpu/last_resort.h"
#include "lib/request/outputs.h"
#include "math/checks/rows.h"

// What the private libsecp256k1 has for `stderr`: see cmake/secp256k1.cmake. It writes there only
// on a misuse or a failed self-test, and this library lets it meet neither.
extern "C" {
FILE* k1batch_secp256k1_stderr = nullptr;
}

namespace k1b::last_resort {
namespace {

// Verifying needs no state, and this context is the same in every version of libsecp256k1.
const secp256k1_context* secp() { return secp256k1_context_static; }

const uint8_t* bytes(const Bytes32& field) { return reinterpret_cast<const uint8_t*>(&field); }

template <class Row>
std::array<uint8_t, 64> signature_of(const Row& row) {
  return std::bit_cast<std::array<uint8_t, 64>>(std::array{row.r, row.s});
}

// Parses a row's signature and lowers a high s. Returns whether the row's rule lets it stand.
template <class Row>
bool parse_signature(const Row& row, secp256k1_ecdsa_signature& signature) {
  if (secp256k1_ecdsa_signature_parse_compact(secp(), &signature, signature_of(row).data()) == 0) {
    return false;
  }
  const bool high = secp256k1_ecdsa_signature_normalize(secp(), &signature, &signature) != 0;
  return !(high && row.header.reject_high_s);
}

bool parse_key(const EcdsaRow& row, secp256k1_pubkey& key) {
  if (row.key_size != 33 && row.key_size != 65) return false;
  Key65 encoded = {static_cast<uint8_t>(row.prefix)};
  std::memcpy(&encoded[1], &row.x, sizeof row.x);
  if (row.key_size == 65) std::memcpy(&encoded[33], &row.y, sizeof row.y);
  return secp256k1_ec_pubkey_parse(secp(), &key, encoded.data(), row.key_size) != 0;
}

bool is_valid(const EcdsaRow& row, const cpu::LoneRow& /*lone*/, cpu::Result& /*result*/) {
  secp256k1_ecdsa_signature signature;
  secp256k1_pubkey key;
  return parse_signature(row, signature) && parse_key(row, key) &&
         secp256k1_ecdsa_verify(secp(), &signature, bytes(row.digest), &key) != 0;
}

bool recovers(const RecoverRow& row, Key65& key) {
  secp256k1_ecdsa_signature plain;
  secp256k1_ecdsa_recoverable_signature signature;
  secp256k1_pubkey recovered;
  size_t size = key.size();
  return row.recovery_id <= 3 &&  // libsecp256k1 aborts on any other.
         parse_signature(row, plain) &&
         secp256k1_ecdsa_recoverable_signature_parse_compact(
             secp(), &signature, signature_of(row).data(), static_cast<int>(row.recovery_id)) !=
             0 &&
         secp256k1_ecdsa_recover(secp(), &recovered, &signature, bytes(row.digest)) != 0 &&
         secp256k1_ec_pubkey_serialize(secp(), key.data(), &size, &recovered,
                                       SECP256K1_EC_UNCOMPRESSED) != 0;
}

bool is_valid(const RecoverRow& row, const cpu::LoneRow& lone, cpu::Result& result) {
  Key65 key{};
  if (!recovers(row, key)) return false;
  std::memcpy(result.key, &key[1], sizeof result.key);
  if (lone.wants_address) {
    const auto xy = std::bit_cast<std::array<Bytes32, 2>>(result.key);
    const Address address = ethereum_address(xy[0], xy[1]);
    std::memcpy(result.address, &address, sizeof address);
  }
  return true;
}

bool is_valid(const SchnorrRow& row, const cpu::LoneRow& lone, cpu::Result& /*result*/) {
  const uint8_t* message = row.has_long_message() ? lone.long_message : row.short_message;
  secp256k1_xonly_pubkey key;
  return secp256k1_xonly_pubkey_parse(secp(), &key, bytes(row.key)) != 0 &&
         secp256k1_schnorrsig_verify(secp(), signature_of(row).data(), message, row.message_size,
                                     &key) != 0;
}

bool is_valid(const TweakRow& row, const cpu::LoneRow& /*lone*/, cpu::Result& /*result*/) {
  secp256k1_xonly_pubkey key;
  return secp256k1_xonly_pubkey_parse(secp(), &key, bytes(row.internal_key)) != 0 &&
         secp256k1_xonly_pubkey_tweak_add_check(secp(), bytes(row.output_key),
                                                static_cast<int>(row.parity), &key,
                                                bytes(row.tweak)) != 0;
}

}  // namespace

k1b_engine engine() { return K1B_ENGINE_LIBSECP256K1; }

void judge(const cpu::LoneRow& row, cpu::Result& result) {
  result.finding = cpu::Finding::kInvalid;
  visit_row(row.packed, [&](const auto& typed) {
    if (is_valid(typed, row, result)) result.finding = cpu::Finding::kValid;
  });
}

void self_test() { secp256k1_selftest(); }

}  // namespace k1b::last_resort
