#include "programs/soak/soak_round.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"
#include "programs/generator/transactions.h"

namespace k1b::tools {
namespace {

using client::Answer;
using client::Bytes;
using client::Row;
using client::to_hex;
using vectors::Random;

// A column at a random alignment, with a random gap after each item.
class Scattered {
 public:
  Scattered(size_t count, size_t item_size, Random& random, bool gaps = true)
      : item_size_(item_size),
        offset_(random.below(16)),
        stride_(item_size + (gaps && random.coin() ? random.below(40) : 0)),
        bytes_(offset_ + count * stride_ + 1, kFiller) {}

  uint8_t* at(size_t row) { return &bytes_[offset_ + row * stride_]; }
  void put(size_t row, const void* item) {
    std::copy_n(static_cast<const uint8_t*>(item), item_size_, at(row));
  }
  k1b_in in() { return {at(0), stride_}; }
  k1b_out out(bool wanted) { return {wanted ? at(0) : nullptr, stride_}; }

  // Moves an item out, so that at the end only what should never have been written is left.
  void take(size_t row, void* item) {
    std::memcpy(item, at(row), item_size_);
    std::fill_n(at(row), item_size_, kFiller);
  }
  bool is_clean() const {
    return std::all_of(bytes_.begin(), bytes_.end(), [](uint8_t byte) { return byte == kFiller; });
  }

 private:
  static constexpr uint8_t kFiller = 0xa5;
  size_t item_size_, offset_, stride_;
  Bytes bytes_;
};

std::vector<Row> mixed_rows(Check kind, size_t count, size_t constructed_every, Random& random,
                            Tally& tally) {
  const size_t message_size = kind != Check::kSchnorr ? 0 : random.coin() ? 32 : random.below(200);
  std::vector<Row> rows;
  bool last_is_signed = false;
  while (rows.size() < count) {
    if (random.below(constructed_every) == 0) {
      const auto& all = vectors::families();
      const vectors::Family* family = nullptr;
      while (family == nullptr || family->kind != kind) family = &all[random.below(all.size())];
      rows.push_back(family->make(random));
      rows.back().message.resize(message_size);
      ++tally.constructed;
      last_is_signed = false;
      continue;
    }
    if (last_is_signed && random.coin()) {
      rows.push_back(rows.back());
      vectors::corrupt(kind, rows.back(), random);
      last_is_signed = false;
    } else {
      rows.push_back(vectors::signed_row(kind, random, random.pick({33U, 65U}), message_size));
      last_is_signed = true;
    }
    ++tally.ordinary;
  }
  return rows;
}

}  // namespace

Tally transaction_round(const k1batch::Context& context, const k1batch::Context& reference,
                        size_t count, Random& random) {
  const auto cases = vectors::transaction_cases(random.word(), 60);
  client::Transactions all;
  while (all.size() < count) {
    const Bytes& bytes = cases[random.below(cases.size())].bytes;
    all.add(random.coin() ? bytes : vectors::mutated(bytes, random));
  }
  const std::vector<client::Sender> expected = senders_of(reference, all);
  const std::vector<client::Sender> found = senders_of(context, all);
  Tally tally;
  tally.ordinary = count;
  for (size_t i = 0; i < count; ++i) {
    if (expected[i].reason != K1B_REASON_NONE) ++tally.invalid;
    if (found[i] == expected[i]) continue;
    tally.disagreements.push_back(
        fmt::format("the sender should be {}, and k1batch says {}. transaction {}",
                    to_hex(expected[i].address), to_hex(found[i].address), to_hex(all[i])));
  }
  return tally;
}

std::string disagreement(Check kind, const Row& row, k1b_high_s high_s, int expected, int found) {
  return fmt::format(
      "{}: the verdict should be {}, and k1batch says {}. high_s {} digest {} signature {} "
      "key {} key_size {} recovery_id {} tweak {} output_key {} parity {} message {}",
      name_of(kind), expected, found, high_s, to_hex(row.digest), to_hex(row.signature),
      to_hex(row.key), row.key_size, row.recovery_id, to_hex(row.tweak), to_hex(row.output_key),
      row.parity, to_hex(row.message));
}

Tally soak_round(k1b_context* context, Check kind, size_t count, size_t constructed_every,
                 Random& random) {
  Tally tally;
  const std::vector<Row> rows = mixed_rows(kind, count, constructed_every, random, tally);
  const auto column = [&](size_t size, auto field) {
    Scattered scattered(count, size, random);
    for (size_t i = 0; i < count; ++i) scattered.put(i, field(rows[i]));
    return scattered;
  };
  const size_t message_size = rows.front().message.size();
  Scattered digests = column(32, [](const Row& row) { return row.digest.data(); });
  Scattered signatures = column(64, [](const Row& row) { return row.signature.data(); });
  Scattered keys = column(65, [](const Row& row) { return row.key.data(); });
  Scattered key_sizes = column(4, [](const Row& row) { return &row.key_size; });
  Scattered ids = column(1, [](const Row& row) { return &row.recovery_id; });
  Scattered tweaks = column(32, [](const Row& row) { return row.tweak.data(); });
  Scattered outputs = column(32, [](const Row& row) { return row.output_key.data(); });
  Scattered parities = column(1, [](const Row& row) { return &row.parity; });
  Scattered messages = column(message_size, [](const Row& row) { return row.message.data(); });
  Scattered verdicts(count, 1, random, false);
  Scattered recovered(count, 65, random);
  Scattered addresses(count, 20, random);
  const bool want_key = random.coin() && kind == Check::kRecover;
  const bool want_address = random.below(4) != 0 && kind == Check::kRecover;
  const k1b_high_s high_s = random.pick({K1B_HIGH_S_ACCEPT, K1B_HIGH_S_REJECT});
  k1batch::throw_on_error(
      client::call(context, kind, count,
                   {digests.in(), signatures.in(), keys.in(), key_sizes.in(), ids.in(), tweaks.in(),
                    outputs.in(), parities.in(), messages.in(), message_size},
                   high_s, {verdicts.at(0), recovered.out(want_key), addresses.out(want_address)}));

  for (size_t i = 0; i < count; ++i) {
    const Row& row = rows[i];
    const Answer expected = vectors::ask_libsecp256k1(kind, row, high_s);
    Answer found = expected;
    verdicts.take(i, &found.valid);
    if (want_key) recovered.take(i, found.key.data());
    if (want_address) addresses.take(i, found.address.data());
    if (expected.valid == 0) ++tally.invalid;
    if (found == expected) continue;
    tally.disagreements.push_back(
        fmt::format("row {} of {}, {}", i, count,
                    disagreement(kind, row, high_s, expected.valid, found.valid)));
  }
  if (!verdicts.is_clean() || !recovered.is_clean() || !addresses.is_clean()) {
    tally.disagreements.push_back(
        fmt::format("{}, {} rows: wrote outside the outputs", name_of(kind), count));
  }
  return tally;
}

}  // namespace k1b::tools
