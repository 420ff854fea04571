// Raw transactions and authorizations as rows of recovery.
#pragma once

#include "lib/ethereum/decoder.h"
#include "lib/ethereum/items.h"
#include "lib/request/packing.h"

namespace k1b::ethereum {

// The GPU parses and hashes the short transactions, which staging only copies. The host decodes the
// others as it stages: on mainnet 1% of them, with 40% of the bytes.
class TransactionRows final : public Rows {
 public:
  TransactionRows(const Items& items, const Rules& rules, size_t hash_width)
      : items_(items), rules_(rules), hash_width_(hash_width) {}

  RowShape shape() const override { return kTransactionShape; }
  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override;
  Bytes outside(size_t row) const override { return items_[row]; }
  Extra extra(size_t first, size_t last) const override;
  void stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
             Staging& staging) const override;

 private:
  // Between them these two stage the rows, and may run at the same time. The first writes every
  // row's header. Any threads may share the second, which counts in `taken` what they have taken.
  void copy_short(size_t first, size_t last, uint8_t* destination, Annex& annex,
                  const Staging& staging) const;
  void decode_long(size_t first, size_t last, uint8_t* destination, size_t stride,
                   std::atomic<size_t>& taken) const;

  Items items_;
  Rules rules_;
  size_t hash_width_;
};

// Each is one block to hash, which the host does as it packs.
class AuthorizationRows final : public Rows {
 public:
  AuthorizationRows(const Items& items, const Rules& rules, size_t hash_width)
      : items_(items), rules_(rules), hash_width_(hash_width) {}

  RowShape shape() const override { return kRecoverShape; }
  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override;

 private:
  Items items_;
  Rules rules_;
  size_t hash_width_;
};

}  // namespace k1b::ethereum
