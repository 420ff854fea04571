#include "lib/bitcoin/claim.h"

#include "cpu/integers.h"
#include "lib/base/error.h"
#include "lib/request/packing.h"
#include "math/checks/checks.h"

namespace k1b::bitcoin {
namespace {

constexpr size_t kMaxKeys = 20;

void expect(bool condition) { require(condition, K1B_ERROR_INTERNAL); }

Bytes32 bytes_at(const uint8_t* source) {
  Bytes32 bytes;
  load(bytes, source);
  return bytes;
}

}  // namespace

std::array<uint8_t, 32> tweak_of(const uint8_t* internal_key, const uint8_t* merkle_root) {
  return std::bit_cast<std::array<uint8_t, 32>>(
      Bytes32::from(tap_tweak_hash(bytes_at(internal_key), bytes_at(merkle_root))));
}

// libsecp256k1 doubles only as often as the longest half of a multiplier has bits, where the
// vectors always take the same time. And a second x doubles a signature's rows in a multisig.
bool is_crafted(const uint8_t* digest, const Signature& signature) {
  using Number = Scalar<WideWords>;
  const U256 r = bytes_at(signature.data()).value();
  const Number s = Number::reduce(bytes_at(&signature[32]).value());
  if (r.is_zero() || s.bits.is_zero()) return false;  // It fails, and so counts as waste.
  const Bytes32 of_g = Bytes32::from((Number::reduce(bytes_at(digest).value()) * inverse(s)).bits);
  const auto halves = std::bit_cast<std::array<uint16_t, 16>>(of_g);
  return (halves[0] == 0 && halves[8] == 0) || has_second_x(r);
}

uint8_t* Claim::new_row(const RowShape& shape) {
  shape_ |= shape;
  return rows_.emplace_back().bytes;
}

void Claim::count_ecdsa_rows(size_t count) {
  if (ecdsa_rows_ == 0) first_ecdsa_row_ = Clock::now();
  ecdsa_rows_ += count;
}

bool Claim::add_ecdsa(const uint8_t* digest, const Signature& signature,
                      std::span<const uint8_t> key) {
  if (leads_a_multisig()) return add_to_multisig(digest, signature, key);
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
  pack_tweak(new_row(kTweakShape), internal_key, tweak_of(internal_key, merkle_root).data(),
             output_key, parity ? 1 : 0);
}

// Until the loop has been led, a true yes only leaves a multisig with one pair less.
bool Claim::passes_over_a_yes() {
  if (!leads_a_multisig()) return true;
  Multisig& multisig = multisigs_.back();
  if (!multisig.keys.empty()) return false;
  expect(multisig.signatures > 0);
  --multisig.signatures;
  --multisig.key_count;
  return true;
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
