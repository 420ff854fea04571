// Raw transactions as rows of recovery. They are parsed as they are packed, so that work
// overlaps the kernels of earlier chunks, and needs no memory of its own.
#pragma once

#include "lib/ethereum/transaction.h"
#include "lib/request/columns.h"

namespace k1b::ethereum {

struct Transactions {
  Ragged items;
  uint64_t chain_id;
  bool reject_high_s;
  size_t hash_width = 1;  // As a Hasher takes it.
};

class TransactionRows final : public Rows {
 public:
  // Packing a row writes what parsing it found to `reasons`, unless that is null.
  TransactionRows(const Transactions& input, uint8_t* reasons) : input_(input), reasons_(reasons) {}

  RowShape shape() const override { return kRecoverShape; }
  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override;
  Extra extra(size_t first, size_t last) const override;
  void stage(size_t first, size_t last, uint8_t* destination, Annex& annex,
             Staging& staging) const override;

 private:
  k1b_reason parse(Bytes transaction, Signed& parts) const;

  // Packs the rows but for their digests, and calls digest(transaction, payload, row) for each that
  // parses.
  template <class Digest>
  void pack_with(size_t first, size_t last, uint8_t* destination, size_t stride, Ticket ticket,
                 Digest digest) const;

  // Between them these two stage the rows. They may run at the same time.
  void stage_all_but_long_digests(size_t first, size_t last, uint8_t* destination, Annex& annex,
                                  const Staging& staging) const;
  void hash_long(size_t first, size_t last, uint8_t* destination, size_t stride) const;

  Transactions input_;
  uint8_t* reasons_;
};

}  // namespace k1b::ethereum
