#include "lib/bitcoin/claim.h"

#include "lib/base/error.h"
#include "lib/request/packing.h"
#include "math/checks/checks.h"

namespace k1b::bitcoin {
namespace {

constexpr size_t kMaxKeys = 20;

// A failed ECDSA check need not fail its script, so a valid input can have dozens. No ordinary one
// needs more rows than the largest multisig does.
constexpr size_t kMaxEcdsaRows = 2 * kMaxKeys;

// A tapscript can check as many keys as its stack can hold signatures.
constexpr size_t kMaxRows = 1024;

void expect(bool condition) { require(condition, K1B_ERROR_INTERNAL); }

Bytes32 bytes_at(const uint8_t* source) {
  Bytes32 bytes;
  load(bytes, source);
  return bytes;
}

}  // namespace

uint8_t* Claim::new_row(const RowShape& shape) {
  expect(rows_.size() < kMaxRows);
  shape_ |= shape;
  return rows_.emplace_back().bytes;
}

void Claim::count_ecdsa_rows(size_t count) {
  ecdsa_rows_ += count;
  expect(ecdsa_rows_ <= kMaxEcdsaRows);
}

bool Claim::add_ecdsa(const uint8_t* digest, const Signature& signature,
                      std::span<const uint8_t> key) {
  if (in_multisig_) return add_to_multisig(digest, signature, key);
  count_ecdsa_rows(1);
  pack_ecdsa(new_row(ecdsa_shape(key.size())), digest, signature.data(), key.data(), key.size(),
             false);
  return true;
}

void Claim::add_schnorr(const uint8_t* digest, const uint8_t* signature, const uint8_t* key) {
  expect(!in_multisig_);
  pack_schnorr(new_row(kSchnorrShape), digest, 32, signature, key);
}

void Claim::add_taproot(const uint8_t* internal_key, const uint8_t* merkle_root,
                        const uint8_t* output_key, bool parity) {
  expect(!in_multisig_);
  const Bytes32 tweak =
      Bytes32::from(tap_tweak_hash(bytes_at(internal_key), bytes_at(merkle_root)));
  pack_tweak(new_row(kTweakShape), internal_key, reinterpret_cast<const uint8_t*>(&tweak),
             output_key, parity ? 1 : 0);
}

void Claim::begin_multisig(size_t signatures, size_t keys) {
  expect(!in_multisig_ && signatures <= keys && keys <= kMaxKeys);
  multisigs_.push_back({signatures, keys, {rows_.size()}});
  in_multisig_ = true;
}

// The loop takes the next key after each answer, and the next signature after a yes. So a yes to
// all but the last signature, and to that one at the last key, shows every signature and every key.
bool Claim::add_to_multisig(const uint8_t* digest, const Signature& signature,
                            std::span<const uint8_t> key) {
  Multisig& multisig = multisigs_.back();
  const size_t turn = multisig.keys.size();
  expect(turn < multisig.key_count && multisig.signatures > 0);
  Multisig::Key& kept = multisig.keys.emplace_back();
  kept.size = key.size();
  if (kept.size <= kept.bytes.size()) std::ranges::copy(key, kept.bytes.begin());

  if (turn >= multisig.signatures) {
    // It must be the last signature again.
    PackedRow again = rows_.back();
    pack_recover(again.bytes, digest, signature.data(),
                 static_cast<uint8_t>(row_at<RecoverRow>(again.bytes).recovery_id), false);
    expect(std::ranges::equal(again.bytes, rows_.back().bytes));
  } else {
    const uint8_t ids = has_second_x(bytes_at(signature.data()).value()) ? 4 : 2;
    count_ecdsa_rows(ids);
    for (uint8_t id = 0; id < ids; ++id)
      pack_recover(new_row(kRecoverShape), digest, signature.data(), id, false);
    multisig.bounds.push_back(rows_.size());
  }
  return turn + 1 < multisig.signatures || turn + 1 == multisig.key_count;
}

// The interpreter refuses some pairs by itself, such as all those of an empty signature. If it has
// refused every one, nothing was guessed. If only some, it has not gone the way that it was led.
void Claim::end_multisig() {
  expect(in_multisig_);
  const Multisig& multisig = multisigs_.back();
  expect(multisig.keys.empty() || multisig.keys.size() == multisig.key_count);
  if (multisig.keys.empty()) multisigs_.pop_back();
  in_multisig_ = false;
}

}  // namespace k1b::bitcoin
