#include "lib/api/signers.h"

#include "lib/ethereum/transaction_rows.h"

namespace k1b {
namespace {

using ethereum::TransactionRows;

// A call's few very long transactions. Hashing one takes as long as the GPU needs for thousands of
// others, so they are a request of their own, beside that of the rest.
class Stragglers {
 public:
  static constexpr size_t kLongerThan = 16 << 10;

  // It has none if they are not few, or if the call takes so long that they hardly delay it.
  explicit Stragglers(const Signers& call) : call_(call) {
    size_t found = 0;
    for (size_t row = 0; call.count <= kMostRows && row < call.count; ++row) {
      if (call.items.size_at(row) <= kLongerThan) continue;
      if (found == kMost) return;
      rows_.at(found++) = static_cast<uint16_t>(row);
    }
    if (found == call.count) return;
    // The longest goes to the first thread. Unlike std::sort, this is safe if a size changes.
    for (; count_ < found; ++count_) {
      uint16_t* const next = &rows_.at(count_);
      std::iter_swap(next, std::max_element(next, rows_.data() + found, [&](size_t a, size_t b) {
                       return call.items.size_at(a) < call.items.size_at(b);
                     }));
      items_.at(count_) = call.items[*next];
    }
  }

  size_t count() const { return count_; }

  Error run(k1b_context& context) {
    const TransactionRows rows({items_.data()}, call_.rules, context.hash_width());
    return context.run({&rows, count_, {valid_.data(), {}, {addresses_.data(), sizeof(Address)}}});
  }

  void deliver() const {
    constexpr uint8_t kNoKey[64] = {};
    for (size_t i = 0; i < count_; ++i) {
      if (valid_.at(i) == 1) call_.outputs.accept(rows_.at(i), kNoKey, &addresses_.at(i));
    }
  }

 private:
  static constexpr size_t kMost = 32;
  static constexpr size_t kMostRows = 32768;

  const Signers& call_;
  size_t count_ = 0;
  std::array<k1b_bytes, kMost> items_{};
  std::array<uint16_t, kMost> rows_{};
  std::array<uint8_t, kMost> valid_{};
  std::array<Address, kMost> addresses_{};
};

Error run_whole(k1b_context& context, const Signers& call) {
  const TransactionRows rows(call.items, call.rules, context.hash_width());
  return context.run({&rows, call.count, call.outputs});
}

// Not inlined, so that the CPU backend is spared its stack.
[[gnu::noinline]] Error run_with_gpu(k1b_context& context, const Signers& call) {
  Stragglers stragglers(call);
  if (stragglers.count() == 0) return run_whole(context, call);
  ethereum::Items others = call.items;
  others.blank_above = Stragglers::kLongerThan;
  const TransactionRows rows(others, call.rules, context.hash_width());
  std::array<Error, 2> errors;
  context.pool().for_slices(errors.size(), {1}, [&](size_t part, size_t /*last*/) {
    errors.at(part) = part == 1
                          ? stragglers.run(context)
                          : context.run({&rows, call.count, call.outputs, stragglers.count()});
  });
  const Error error = errors[errors[0].failed() ? 0 : 1];
  for (size_t row = 0; error.failed() && row < call.count; ++row) call.outputs.reject(row);
  if (!error.failed()) stragglers.deliver();
  return error;
}

// An engine gives only verdicts, so the invalid rows are parsed again. Passes the error on.
Error give_reasons(k1b_context& context, const Signers& call, Error error) {
  if (call.reasons == nullptr) return error;
  const auto explain = [&](size_t first, size_t last) {
    std::fill(call.reasons + first, call.reasons + last, K1B_REASON_NONE);
    while (!error.failed() && first < last) {
      const uint8_t* valid = call.outputs.valid;
      const void* invalid = std::memchr(valid + first, 0, last - first);
      if (invalid == nullptr) return;
      const auto row = static_cast<size_t>(static_cast<const uint8_t*>(invalid) - valid);
      call.reasons[row] = call.rules.reason_against(call.items[row]);
      first = row + 1;
    }
  };
  for_slices(context.helpers(), call.count, {32768}, explain);
  return error;
}

}  // namespace

Error find_senders(k1b_context& context, const Signers& call) {
  const bool can_overlap = context.has_gpu() && context.pool().size() > 1;
  return give_reasons(context, call,
                      can_overlap ? run_with_gpu(context, call) : run_whole(context, call));
}

Error find_authorities(k1b_context& context, const Signers& call) {
  const ethereum::AuthorizationRows rows(call.items, call.rules, context.hash_width());
  return give_reasons(context, call, context.run({&rows, call.count, call.outputs}));
}

}  // namespace k1b
