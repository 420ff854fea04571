// What one input's script took for granted, as rows.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/request/outputs.h"
#include "lib/request/rows.h"

namespace k1b::bitcoin {

struct alignas(16) PackedRow {
  uint8_t bytes[kMaxRowSize];
};

using Signature = std::array<uint8_t, 64>;

// A method that throws has found a misuse, or a claim that is not worth judging. The claim is then
// of no further use.
class Claim {
 public:
  // Returns the answer for the interpreter.
  bool add_ecdsa(const uint8_t* digest, const Signature& signature, std::span<const uint8_t> key);
  void add_schnorr(const uint8_t* digest, const uint8_t* signature, const uint8_t* key);
  void add_taproot(const uint8_t* internal_key, const uint8_t* merkle_root,
                   const uint8_t* output_key, bool parity);
  void begin_multisig(size_t signatures, size_t keys);
  void end_multisig();

  bool is_complete() const { return !in_multisig_; }
  std::span<const PackedRow> rows() const { return rows_; }
  RowShape shape() const { return shape_; }

  // From the results of its rows.
  bool holds(const uint8_t* valid, const Key65* recovered) const;

 private:
  // As the script has it. The bytes of one that is too long are left out.
  struct Key {
    size_t size;
    Key65 bytes;

    bool encodes(const Key65& point) const;
  };

  // A key verifies a signature exactly if the signature recovers to it. So each signature has a row
  // for each of its recovery ids, and the keys have none.
  struct Multisig {
    size_t signatures, key_count;
    std::vector<size_t> bounds;  // Signature i has rows [bounds[i], bounds[i + 1]).
    std::vector<Key> keys = {};

    bool holds(const uint8_t* valid, const Key65* recovered) const;
  };

  uint8_t* new_row(const RowShape& shape);
  void count_ecdsa_rows(size_t count);
  bool add_to_multisig(const uint8_t* digest, const Signature& signature,
                       std::span<const uint8_t> key);

  std::vector<PackedRow> rows_;
  RowShape shape_;
  std::vector<Multisig> multisigs_;
  bool in_multisig_ = false;
  size_t ecdsa_rows_ = 0;
};

}  // namespace k1b::bitcoin
