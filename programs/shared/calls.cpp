#include "programs/shared/calls.h"

#include <cstring>

namespace k1b::client {
namespace {

k1b_status call_one(Check kind, size_t row, const RowViews& rows, k1b_high_s high_s,
                    const AnswerViews& answers) {
  const auto in = [&](k1b_in column) {
    return static_cast<const uint8_t*>(column.base) + row * column.stride;
  };
  const auto out = [&](k1b_out column) {
    return column.base == nullptr ? nullptr
                                  : static_cast<uint8_t*>(column.base) + row * column.stride;
  };
  uint8_t* valid = answers.valid + row;
  switch (kind) {
    case Check::kEcdsa: {
      uint32_t key_size = 0;
      std::memcpy(&key_size, in(rows.key_size), sizeof key_size);
      return k1b_ecdsa_verify_one(in(rows.digest), in(rows.signature), in(rows.key), key_size,
                                  high_s, valid);
    }
    case Check::kRecover:
      return k1b_ecdsa_recover_one(in(rows.digest), in(rows.signature), *in(rows.recovery_id),
                                   high_s, out(answers.key), out(answers.address), valid);
    case Check::kSchnorr: {
      const k1b_bytes message = rows.messages != nullptr
                                    ? rows.messages[row]
                                    : k1b_bytes{in(rows.message), rows.message_size};
      return k1b_schnorr_verify_one(static_cast<const uint8_t*>(message.data), message.size,
                                    in(rows.signature), in(rows.key), valid);
    }
    default:
      return k1b_tweak_check_one(in(rows.key), in(rows.tweak), in(rows.output_key),
                                 *in(rows.parity), valid);
  }
}

}  // namespace

const char* name_of_backend(k1b_backend backend) {
  return std::array{"auto", "cuda", "cpu", "reference"}.at(static_cast<size_t>(backend));
}

RowViews views_of(const Row& first, size_t stride) {
  const auto in = [&](const auto& field) { return k1b_in{&field, stride}; };
  return {in(first.digest),          in(first.signature), in(first.key),        in(first.key_size),
          in(first.recovery_id),     in(first.tweak),     in(first.output_key), in(first.parity),
          {first.message.data(), 0}, first.message.size()};
}

k1b_status call_on(k1b_context* context, Check kind, size_t count, const RowViews& rows,
                   k1b_high_s high_s, const AnswerViews& answers) {
  switch (kind) {
    case Check::kEcdsa:
      return k1b_ecdsa_verify(context, count, rows.digest, rows.signature, rows.key, rows.key_size,
                              high_s, answers.valid);
    case Check::kRecover:
      return k1b_ecdsa_recover(context, count, rows.digest, rows.signature, rows.recovery_id,
                               high_s, answers.key, answers.address, answers.valid);
    case Check::kSchnorr:
      if (rows.messages != nullptr) {
        return k1b_schnorr_verify_messages(context, count, rows.messages, rows.signature, rows.key,
                                           answers.valid);
      }
      return k1b_schnorr_verify(context, count, rows.message, rows.message_size, rows.signature,
                                rows.key, answers.valid);
    default:
      return k1b_tweak_check(context, count, rows.key, rows.tweak, rows.output_key, rows.parity,
                             answers.valid);
  }
}

k1b_status call(k1b_context* context, Check kind, size_t count, const RowViews& rows,
                k1b_high_s high_s, const AnswerViews& answers) {
  if (context != nullptr) return call_on(context, kind, count, rows, high_s, answers);
  k1b_status status = K1B_OK;
  for (size_t i = 0; i < count && status == K1B_OK; ++i)
    status = call_one(kind, i, rows, high_s, answers);
  return status;
}

k1b_status judge(k1b_context* context, Check kind, std::span<const Row> rows, k1b_high_s high_s,
                 std::vector<Answer>& answers) {
  answers.assign(rows.size(), {});
  if (rows.empty()) return K1B_OK;
  std::vector<k1b_bytes> messages;
  for (const Row& row : rows) messages.push_back(k1batch::bytes_of(row.message));
  RowViews views = views_of(rows.front());
  views.messages = messages.data();
  const auto out = [](auto& field) { return k1b_out{&field, sizeof(Answer)}; };
  Bytes valid(rows.size());
  const k1b_status status = call(context, kind, rows.size(), views, high_s,
                                 {valid.data(), out(answers[0].key), out(answers[0].address)});
  for (size_t i = 0; i < rows.size(); ++i) answers[i].valid = valid[i];
  return status;
}

std::vector<Answer> answers_to(const k1batch::Context& context, Check kind,
                               std::span<const Row> rows, k1b_high_s high_s) {
  std::vector<Answer> answers;
  k1batch::throw_on_error(judge(context.get(), kind, rows, high_s, answers));
  return answers;
}

std::vector<Sender> senders_of(const k1batch::Context& context, const Transactions& transactions,
                               uint64_t chain_id, k1b_high_s high_s) {
  const size_t count = transactions.size();
  std::vector<k1batch::Address> addresses(count);
  Bytes valid(count);
  Bytes reasons(count);
  context.ethereum_senders(transactions.bytes, transactions.offsets, chain_id, high_s, addresses,
                           valid, reasons);
  std::vector<Sender> found(count);
  for (size_t i = 0; i < count; ++i) found[i] = {reasons[i], addresses[i]};
  return found;
}

std::vector<Answer> answers_alone(Check kind, std::span<const Row> rows, k1b_high_s high_s) {
  std::vector<Answer> answers;
  k1batch::throw_on_error(judge(nullptr, kind, rows, high_s, answers));
  return answers;
}

k1b_status add(k1b_batch* batch, Check kind, const Row& row, k1b_high_s high_s, size_t* number) {
  switch (kind) {
    case Check::kEcdsa:
      return k1b_batch_add_ecdsa(batch, row.digest.data(), row.signature.data(), row.key.data(),
                                 row.key_size, high_s, number);
    case Check::kRecover:
      return k1b_batch_add_recover(batch, row.digest.data(), row.signature.data(), row.recovery_id,
                                   high_s, number);
    case Check::kSchnorr:
      return k1b_batch_add_schnorr(batch, row.message.data(), row.message.size(),
                                   row.signature.data(), row.key.data(), number);
    default:
      return k1b_batch_add_tweak(batch, row.key.data(), row.tweak.data(), row.output_key.data(),
                                 row.parity, number);
  }
}

size_t add_row(const k1batch::Batch& batch, Check kind, const Row& row, k1b_high_s high_s) {
  size_t number = 0;
  k1batch::throw_on_error(add(batch.get(), kind, row, high_s, &number));
  return number;
}

Answer answer_of(const k1batch::Batch& batch, size_t row) {
  Answer answer;
  answer.valid = batch.is_valid(row, &answer.key, &answer.address) ? 1 : 0;
  return answer;
}

}  // namespace k1b::client
