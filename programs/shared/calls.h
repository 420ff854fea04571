// The library's calls for programs that hold Rows, and learn which check to make as they run.
#pragma once

#include "k1batch.hpp"
#include "programs/shared/row.h"

namespace k1b::client {

// As the commands' option spells it.
const char* name_of_backend(k1b_backend backend);

// Where the fields of a batch lie.
struct RowViews {
  k1b_in digest, signature, key, key_size, recovery_id, tweak, output_key, parity, message;
  size_t message_size;
  const k1b_bytes* messages = nullptr;  // If not null, in place of the last two.
};

// The fields of an array of Rows, or with a stride of 0 of one row. All have the first's message.
RowViews views_of(const Row& first, size_t stride = sizeof(Row));

struct AnswerViews {
  uint8_t* valid;
  k1b_out key, address;
};

// Makes the blocking call of that kind.
k1b_status call_on(k1b_context* context, Check kind, size_t count, const RowViews& rows,
                   k1b_high_s high_s, const AnswerViews& answers);

// The same, but with a null context it makes a one-row call for each row.
k1b_status call(k1b_context* context, Check kind, size_t count, const RowViews& rows,
                k1b_high_s high_s, const AnswerViews& answers);

// The same for whole Rows.
k1b_status judge(k1b_context* context, Check kind, std::span<const Row> rows, k1b_high_s high_s,
                 std::vector<Answer>& answers);

// Raw transactions, end to end.
struct Transactions {
  Bytes bytes;
  std::vector<uint64_t> offsets = {0};

  size_t size() const { return offsets.size() - 1; }
  std::span<const uint8_t> operator[](size_t i) const {
    return std::span(bytes).subspan(offsets[i], offsets[i + 1] - offsets[i]);
  }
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

// Makes the add of that kind.
k1b_status add(k1b_batch* batch, Check kind, const Row& row, k1b_high_s high_s, size_t* number);

// These throw a status that is not K1B_OK.
std::vector<Answer> answers_to(const k1batch::Context& context, Check kind,
                               std::span<const Row> rows, k1b_high_s high_s = K1B_HIGH_S_ACCEPT);
std::vector<Sender> senders_of(const k1batch::Context& context, const Transactions& transactions,
                               uint64_t chain_id = 1, k1b_high_s high_s = K1B_HIGH_S_REJECT);
std::vector<Answer> answers_alone(Check kind, std::span<const Row> rows,
                                  k1b_high_s high_s = K1B_HIGH_S_ACCEPT);
size_t add_row(const k1batch::Batch& batch, Check kind, const Row& row,
               k1b_high_s high_s = K1B_HIGH_S_ACCEPT);
Answer answer_of(const k1batch::Batch& batch, size_t row);

}  // namespace k1b::client
