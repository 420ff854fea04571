// The inputs of the four checks: how each is packed for the GPU, and judged on the CPU.
#pragma once

#include "lib/request/call.h"

namespace k1b {

// The longest row, apart from Schnorr's with a long message, and the very longest.
constexpr size_t kUsualRowSize = sizeof(EcdsaRow) + sizeof(Bytes32);
constexpr size_t kMaxRowSize = sizeof(SchnorrRow) + K1B_MAX_MESSAGE_SIZE;

// Implements Columns for a struct below.
template <class Inputs>
class ColumnsOf final : public Columns {
 public:
  explicit ColumnsOf(const Inputs& inputs) : inputs_(inputs) {}

  size_t row_size() const override;
  void pack(size_t first, size_t last, Ticket ticket, uint8_t* destination) const override;
  bool judge(size_t row, const Rules& rules, Key65& key) const override;

 private:
  Inputs inputs_;
};

struct EcdsaInputs {
  using Row = EcdsaRow;
  k1b_in digest, signature, key, key_size;
};

struct RecoverInputs {
  using Row = RecoverRow;
  k1b_in digest, signature, recovery_id;
};

struct SchnorrInputs {
  using Row = SchnorrRow;
  k1b_in message;
  size_t message_size;
  k1b_in signature, key;
};

struct TweakInputs {
  using Row = TweakRow;
  k1b_in internal_key, tweak, output_key, parity;
};

}  // namespace k1b
