// The C API for C++ programs that hold Rows.
#pragma once

#include <memory>

#include "k1batch.h"
#include "programs/shared/row.h"

namespace k1b::client {

k1b_config config_for(k1b_backend backend);

// As the commands' option spells it.
const char* name_of_backend(k1b_backend backend);

// Throws std::runtime_error with the status's sentence, unless it is K1B_OK.
void throw_on_error(k1b_status status);

// Where the fields of a batch lie.
struct RowViews {
  k1b_in digest, signature, key, key_size, recovery_id, tweak, output_key, parity, message;
  size_t message_size;
};

// The fields of an array of Rows, or with a stride of 0 of one row. All have the first's message.
RowViews views_of(const Row& first, size_t stride = sizeof(Row));

struct AnswerViews {
  uint8_t* valid;
  k1b_out key, address;
};

// Makes the C call of that kind.
k1b_status call(k1b_context* context, Check kind, size_t count, const RowViews& rows,
                k1b_high_s high_s, const AnswerViews& answers);

// Makes one call for each size of message, and stops at the first that fails.
k1b_status judge(k1b_context* context, Check kind, std::span<const Row> rows, k1b_high_s high_s,
                 std::vector<Answer>& answers);

// Raw transactions, end to end.
struct Transactions {
  Bytes bytes;
  std::vector<uint64_t> offsets = {0};

  size_t size() const { return offsets.size() - 1; }
  void add(std::span<const uint8_t> transaction) {
    bytes.insert(bytes.end(), transaction.begin(), transaction.end());
    offsets.push_back(bytes.size());
  }
};

struct Sender {
  k1b_reason reason = K1B_REASON_NONE;
  std::array<uint8_t, 20> address{};

  bool operator==(const Sender&) const = default;
};

class Context {
 public:
  explicit Context(const k1b_config& config);

  k1b_context* get() const { return context_.get(); }
  k1b_info info() const;
  std::vector<Answer> judge(Check kind, std::span<const Row> rows,
                            k1b_high_s high_s = K1B_HIGH_S_ACCEPT) const;
  std::vector<Sender> senders(const Transactions& transactions, uint64_t chain_id = 1,
                              k1b_high_s high_s = K1B_HIGH_S_REJECT) const;

 private:
  std::unique_ptr<k1b_context, void (*)(k1b_context*)> context_{nullptr, k1b_close};
};

// Makes the add of that kind.
k1b_status add(k1b_batch* batch, Check kind, const Row& row, k1b_high_s high_s, size_t* number);

class Batch {
 public:
  explicit Batch(const Context& context);

  k1b_batch* get() const { return batch_.get(); }
  size_t add(Check kind, const Row& row, k1b_high_s high_s = K1B_HIGH_S_ACCEPT) const;
  Answer result(size_t row) const;

 private:
  std::unique_ptr<k1b_batch, void (*)(k1b_batch*)> batch_{nullptr, k1b_batch_destroy};
};

}  // namespace k1b::client
