#include "lib/request/columns.h"

#include <secp256k1.h>
#include <secp256k1_extrakeys.h>
#include <secp256k1_recovery.h>
#include <secp256k1_schnorrsig.h>

namespace k1b {
namespace {

const uint8_t* at(const k1b_in& in, size_t row) {
  return static_cast<const uint8_t*>(in.base) + row * in.stride;
}

void load(Bytes32& destination, const uint8_t* source) {
  std::memcpy(&destination, source, sizeof destination);
}

template <class Row>
void load_signature(Row& row, const uint8_t* signature) {
  load(row.r, signature);
  load(row.s, signature + 32);
}

// Verifying needs no state, and this context is the same in every version of libsecp256k1.
const secp256k1_context* secp() { return secp256k1_context_static; }

// Lowers a high s. Returns whether the rules let the signature stand.
bool normalize(secp256k1_ecdsa_signature& signature, const Rules& rules) {
  const bool high = secp256k1_ecdsa_signature_normalize(secp(), &signature, &signature) != 0;
  return !(high && rules.reject_high_s);
}

// The bytes that follow a packed row: none, unless a check below says otherwise.
size_t tail_size(const auto& /*inputs*/) { return 0; }

// ---- ECDSA ----

uint32_t key_size(const EcdsaInputs& in, size_t i) {
  uint32_t size = 0;
  std::memcpy(&size, at(in.key_size, i), sizeof size);
  return size;
}

size_t tail_size(const EcdsaInputs& in) {
  return in.key_size.stride == 0 && key_size(in, 0) != 65 ? 0 : sizeof(Bytes32);
}

void pack_row(const EcdsaInputs& in, size_t i, EcdsaRow& row) {
  load(row.digest, at(in.digest, i));
  load_signature(row, at(in.signature, i));
  row.key_size = key_size(in, i);
  if (row.key_size != 33 && row.key_size != 65) return;
  const uint8_t* key = at(in.key, i);
  row.prefix = key[0];
  load(row.x, key + 1);
  if (row.key_size == 65) std::memcpy(&row + 1, key + 33, 32);
}

bool judge_row(const EcdsaInputs& in, size_t i, const Rules& rules, Key65& /*key*/) {
  const uint32_t size = key_size(in, i);
  secp256k1_ecdsa_signature signature;
  secp256k1_pubkey key;
  return (size == 33 || size == 65) &&
         secp256k1_ecdsa_signature_parse_compact(secp(), &signature, at(in.signature, i)) != 0 &&
         normalize(signature, rules) &&
         secp256k1_ec_pubkey_parse(secp(), &key, at(in.key, i), size) != 0 &&
         secp256k1_ecdsa_verify(secp(), &signature, at(in.digest, i), &key) != 0;
}

// ---- Recovery ----

void pack_row(const RecoverInputs& in, size_t i, RecoverRow& row) {
  row.recovery_id = *at(in.recovery_id, i);
  load(row.digest, at(in.digest, i));
  load_signature(row, at(in.signature, i));
}

bool judge_row(const RecoverInputs& in, size_t i, const Rules& rules, Key65& key) {
  const int id = *at(in.recovery_id, i);
  const uint8_t* compact = at(in.signature, i);
  secp256k1_ecdsa_signature plain;
  secp256k1_ecdsa_recoverable_signature signature;
  secp256k1_pubkey recovered;
  size_t size = key.size();
  return id <= 3 &&  // libsecp256k1 aborts on any other.
         secp256k1_ecdsa_signature_parse_compact(secp(), &plain, compact) != 0 &&
         normalize(plain, rules) &&
         secp256k1_ecdsa_recoverable_signature_parse_compact(secp(), &signature, compact, id) !=
             0 &&
         secp256k1_ecdsa_recover(secp(), &recovered, &signature, at(in.digest, i)) != 0 &&
         secp256k1_ec_pubkey_serialize(secp(), key.data(), &size, &recovered,
                                       SECP256K1_EC_UNCOMPRESSED) != 0;
}

// ---- Schnorr ----

size_t tail_size(const SchnorrInputs& in) { return (in.message_size + 15) / 16 * 16; }

void pack_row(const SchnorrInputs& in, size_t i, SchnorrRow& row) {
  load_signature(row, at(in.signature, i));
  load(row.key, at(in.key, i));
  if (in.message_size > 0) std::memcpy(&row + 1, at(in.message, i), in.message_size);
}

bool judge_row(const SchnorrInputs& in, size_t i, const Rules& /*rules*/, Key65& /*key*/) {
  const uint8_t* message = in.message_size > 0 ? at(in.message, i) : nullptr;
  secp256k1_xonly_pubkey key;
  return secp256k1_xonly_pubkey_parse(secp(), &key, at(in.key, i)) != 0 &&
         secp256k1_schnorrsig_verify(secp(), at(in.signature, i), message, in.message_size, &key) !=
             0;
}

// ---- Tweaks ----

void pack_row(const TweakInputs& in, size_t i, TweakRow& row) {
  row.parity = *at(in.parity, i);
  load(row.internal_key, at(in.internal_key, i));
  load(row.tweak, at(in.tweak, i));
  load(row.output_key, at(in.output_key, i));
}

bool judge_row(const TweakInputs& in, size_t i, const Rules& /*rules*/, Key65& /*key*/) {
  secp256k1_xonly_pubkey key;
  return secp256k1_xonly_pubkey_parse(secp(), &key, at(in.internal_key, i)) != 0 &&
         secp256k1_xonly_pubkey_tweak_add_check(secp(), at(in.output_key, i), *at(in.parity, i),
                                                &key, at(in.tweak, i)) != 0;
}

}  // namespace

template <class Inputs>
size_t ColumnsOf<Inputs>::row_size() const {
  return sizeof(typename Inputs::Row) + tail_size(inputs_);
}

template <class Inputs>
void ColumnsOf<Inputs>::pack(size_t first, size_t last, Ticket ticket, uint8_t* destination) const {
  const Inputs inputs = inputs_;  // A copy that the writes below cannot alias.
  const size_t size = row_size();
  for (size_t i = first; i < last; ++i, destination += size) {
    auto& row = *reinterpret_cast<typename Inputs::Row*>(destination);
    row.ticket = ticket;
    pack_row(inputs, i, row);
  }
}

template <class Inputs>
bool ColumnsOf<Inputs>::judge(size_t row, const Rules& rules, Key65& key) const {
  return judge_row(inputs_, row, rules, key);
}

template class ColumnsOf<EcdsaInputs>;
template class ColumnsOf<RecoverInputs>;
template class ColumnsOf<SchnorrInputs>;
template class ColumnsOf<TweakInputs>;

}  // namespace k1b
