// One row of each check, from the caller's bytes. Each function writes the row's shape and no more.
#pragma once

#include <cstddef>
#include <cstring>

#include "lib/request/rows.h"

namespace k1b {

inline void load(Bytes32& destination, const uint8_t* source) {
  std::memcpy(&destination, source, sizeof destination);
}

template <class Row>
void load_signature(Row& row, const uint8_t* signature) {
  load(row.r, signature);
  load(row.s, signature + 32);
}

constexpr RowShape ecdsa_shape(size_t key_size) {
  return {{Check::kEcdsa},
          key_size == 65 ? uint16_t{kMaxRowSize} : uint16_t{offsetof(EcdsaRow, y)}};
}
constexpr RowShape kRecoverShape = {{Check::kRecover}, sizeof(RecoverRow)};
constexpr RowShape kTransactionShape = {{Check::kRecover}, sizeof(RecoverRow), 1};
constexpr RowShape kSchnorrShape = {{Check::kSchnorr}, sizeof(SchnorrRow)};
constexpr RowShape kTweakShape = {{Check::kTweak}, sizeof(TweakRow)};

// Reads nothing of a key whose length no key has.
inline void pack_ecdsa(uint8_t* destination, const uint8_t* digest, const uint8_t* signature,
                       const uint8_t* key, size_t key_size, bool reject_high_s) {
  auto& row = row_at<EcdsaRow>(destination);
  row.header = {0, Check::kEcdsa, reject_high_s};
  load(row.digest, digest);
  load_signature(row, signature);
  row.key_size = key_size == 33 || key_size == 65 ? static_cast<uint32_t>(key_size) : 0;
  if (row.key_size == 0) return;
  row.prefix = key[0];
  load(row.x, key + 1);
  if (key_size == 65) load(row.y, key + 33);
}

inline void pack_recover(uint8_t* destination, const uint8_t* digest, const uint8_t* signature,
                         uint8_t recovery_id, bool reject_high_s) {
  auto& row = row_at<RecoverRow>(destination);
  row.header = {0, Check::kRecover, reject_high_s};
  row.recovery_id = recovery_id;
  load(row.digest, digest);
  load_signature(row, signature);
}

// Only staging gives it a size and an offset.
inline TransactionRow& pack_transaction(uint8_t* destination, uint64_t chain_id,
                                        bool reject_high_s) {
  return row_at<TransactionRow>(destination) = {
             {0, Check::kRecover, reject_high_s, false, true}, 0, 0, chain_id};
}

// How much of a message of this size lies outside its row.
constexpr size_t long_message_size(size_t size) {
  return size > sizeof(SchnorrRow::short_message) ? size : 0;
}

// Needs a message of at most K1B_MAX_MESSAGE_SIZE.
inline void pack_schnorr(uint8_t* destination, const uint8_t* message, size_t message_size,
                         const uint8_t* signature, const uint8_t* key) {
  auto& row = row_at<SchnorrRow>(destination);
  row.header = {0, Check::kSchnorr, false};
  row.message_size = static_cast<uint32_t>(message_size);
  row.long_message_offset = 0;
  load_signature(row, signature);
  load(row.key, key);
  if (message_size == sizeof row.short_message) {  // The usual size, copied without a call.
    std::memcpy(row.short_message, message, sizeof row.short_message);
  } else if (!row.has_long_message()) {
    std::copy_n(message, message_size, row.short_message);
  }
}

inline void pack_tweak(uint8_t* destination, const uint8_t* internal_key, const uint8_t* tweak,
                       const uint8_t* output_key, uint8_t parity) {
  auto& row = row_at<TweakRow>(destination);
  row.header = {0, Check::kTweak, false};
  row.parity = parity;
  load(row.internal_key, internal_key);
  load(row.tweak, tweak);
  load(row.output_key, output_key);
}

}  // namespace k1b
