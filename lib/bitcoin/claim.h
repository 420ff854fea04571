// What one input's script took for granted, as rows.
#pragma once

#include <span>
#include <vector>

#include "lib/base/spin.h"
#include "lib/bitcoin/multisig.h"
#include "lib/request/rows.h"

namespace k1b::bitcoin {

struct alignas(16) PackedRow {
  uint8_t bytes[kMaxRowSize];
};

using Signature = std::array<uint8_t, 64>;

// Of a script path's commitment.
std::array<uint8_t, 32> tweak_of(const uint8_t* internal_key, const uint8_t* merkle_root);

// Whether the check is built to cost the node less than its rows would cost here. An honest one is
// with a chance of 2^-32.
bool is_crafted(const uint8_t* digest, const Signature& signature);

// A method that throws has found a misuse. The claim is then of no further use.
class Claim {
 public:
  // Returns the answer for the interpreter.
  bool add_ecdsa(const uint8_t* digest, const Signature& signature, std::span<const uint8_t> key);
  void add_schnorr(const uint8_t* digest, const uint8_t* signature, const uint8_t* key);
  void add_taproot(const uint8_t* internal_key, const uint8_t* merkle_root,
                   const uint8_t* output_key, bool parity);

  // For a check that is known to pass. Returns whether it can do without a report.
  bool passes_over_a_yes();

  void begin_multisig(size_t signatures, size_t keys);
  void end_multisig();

  bool is_complete() const { return !in_multisig_; }
  size_t ecdsa_rows() const { return ecdsa_rows_; }
  std::span<const PackedRow> rows() const { return rows_; }
  Clock::time_point first_ecdsa_row() const { return first_ecdsa_row_; }
  RowShape shape() const { return shape_; }
  std::vector<Multisig> take_multisigs() { return std::move(multisigs_); }

 private:
  uint8_t* new_row(const RowShape& shape);
  void count_ecdsa_rows(size_t count);

  // With as many signatures as keys, the loop can skip no key, and needs no leading.
  bool leads_a_multisig() const {
    return in_multisig_ && multisigs_.back().signatures < multisigs_.back().key_count;
  }
  bool add_to_multisig(const uint8_t* digest, const Signature& signature,
                       std::span<const uint8_t> key);

  std::vector<PackedRow> rows_;
  RowShape shape_;
  std::vector<Multisig> multisigs_;
  bool in_multisig_ = false;
  size_t ecdsa_rows_ = 0;
  Clock::time_point first_ecdsa_row_;
};

}  // namespace k1b::bitcoin
