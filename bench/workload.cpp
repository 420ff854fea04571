#include "bench/workload.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <thread>
#include <utility>

#include "bench/timing.h"
#include "lib/base/stopwatch.h"
#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"

namespace k1b::bench {
namespace {

void make_row(Check kind, Mix mix, vectors::Random& random, client::Row& row,
              client::Answer& answer) {
  if (mix == Mix::kSlowest || mix == Mix::kSlowestOnCpu) {  // Valid with a chance of 2^-255.
    row = mix == Mix::kSlowest ? vectors::slowest_row(random) : vectors::slowest_row_on_cpu(random);
    return;
  }
  row = vectors::signed_row(kind, random, mix == Mix::kUncompressed ? 65 : 33);
  if (mix == Mix::kCorrupted || random.below(100) == 0) {
    do {
      vectors::corrupt(kind, row, random);
      answer = vectors::ask_libsecp256k1(kind, row);
    } while (answer.valid != 0);  // A corrupted recovery often just gives another key.
  } else {
    answer = kind == Check::kRecover ? vectors::recovered(row.key) : client::Answer{.valid = 1};
  }
}

}  // namespace

const Workload& Workload::get(Check kind, Mix mix, size_t count) {
  static std::map<std::tuple<Check, Mix, size_t>, Workload> made;
  Workload& workload = made[{kind, mix, count}];
  if (workload.rows.empty()) {
    workload = {kind, std::vector<client::Row>(count), std::vector<client::Answer>(count)};
    std::atomic<size_t> next = 0;
    on_threads(std::thread::hardware_concurrency(), [&](size_t /*thread*/) {
      for (size_t first = 0; (first = next.fetch_add(1000)) < count;) {
        vectors::Random random(first);
        for (size_t i = first; i < first + 1000; ++i) {
          make_row(kind, mix, random, workload.rows[i], workload.answers[i]);
        }
      }
    });
  }
  return workload;
}

Columns& Columns::get(Check kind, Mix mix, Shape shape, size_t count) {
  static std::map<std::tuple<Check, Mix, Shape, size_t>, Columns> last;
  const std::tuple key = {kind, mix, shape, count};
  if (!last.contains(key)) last.clear();
  return last.try_emplace(key, Workload::get(kind, mix), shape, count).first->second;
}

Columns::Columns(const Workload& workload, Shape shape, size_t count)
    : kind_(workload.kind), key_size_(workload.rows[0].key_size), valid_(count) {
  const Check kind = workload.kind;
  const size_t key_size = kind == Check::kEcdsa ? key_size_ : 32;
  const size_t row_size = kind == Check::kEcdsa || kind == Check::kSchnorr ? 96 + key_size : 97;
  inputs_.resize(count * row_size);

  size_t offset = 0;
  const auto column = [&](size_t size, auto field) {
    uint8_t* base = inputs_.data() + (shape == Shape::kColumns ? offset * count : offset);
    const size_t stride = shape == Shape::kColumns ? size : row_size;
    for (size_t i = 0; i < count; ++i)
      std::copy_n(field(workload.rows[i % workload.rows.size()]), size, base + i * stride);
    offset += size;
    return k1b_in{base, stride};
  };
  using client::Row;
  if (kind == Check::kSchnorr) {
    views_.message = column(32, [](const Row& row) { return row.message.data(); });
    views_.message_size = 32;
  } else if (kind != Check::kTweak) {
    views_.digest = column(32, [](const Row& row) { return row.digest.data(); });
  }
  if (kind == Check::kTweak) {
    views_.tweak = column(32, [](const Row& row) { return row.tweak.data(); });
    views_.output_key = column(32, [](const Row& row) { return row.output_key.data(); });
    views_.parity = column(1, [](const Row& row) { return &row.parity; });
  } else {
    views_.signature = column(64, [](const Row& row) { return row.signature.data(); });
  }
  if (kind == Check::kRecover) {
    views_.recovery_id = column(1, [](const Row& row) { return &row.recovery_id; });
  } else {
    views_.key = column(key_size, [](const Row& row) { return row.key.data(); });
  }
  views_.key_size = {&key_size_, 0};

  for (size_t i = 0; i < count; ++i) {
    const client::Answer& answer = workload.answers[i % workload.rows.size()];
    expected_valid_.push_back(answer.valid);
    if (kind == Check::kRecover) {
      expected_addresses_.insert(expected_addresses_.end(), answer.address.begin(),
                                 answer.address.end());
    }
  }
  addresses_.resize(expected_addresses_.size());
  check_and_spoil(0, count);
}

size_t Columns::take(size_t count) {
  if (next_ + count > valid_.size()) next_ = 0;
  return std::exchange(next_, next_ + count);
}

void Columns::call(k1b_context* context, size_t first, size_t count) {
  client::RowViews rows = views_;
  for (k1b_in* column : {&rows.digest, &rows.signature, &rows.key, &rows.recovery_id, &rows.tweak,
                         &rows.output_key, &rows.parity, &rows.message}) {
    column->base = static_cast<const uint8_t*>(column->base) + first * column->stride;
  }
  uint8_t* addresses = addresses_.empty() ? nullptr : &addresses_[20 * first];
  k1batch::throw_on_error(client::call(context, kind_, count, rows, K1B_HIGH_S_ACCEPT,
                                       {&valid_[first], {}, {addresses, 20}}));
}

double Columns::time(k1b_context* context, size_t first, size_t count) {
  const Stopwatch stopwatch;
  call(context, first, count);
  const double seconds = stopwatch.seconds();
  expect(check_and_spoil(first, count));
  return seconds;
}

bool Columns::check_and_spoil(size_t first, size_t count) {
  const auto check = [&](client::Bytes& found, const client::Bytes& expected, size_t width) {
    if (found.empty()) return true;
    const bool right =
        std::memcmp(&found[width * first], &expected[width * first], width * count) == 0;
    std::memset(&found[width * first], 2, width * count);
    return right;
  };
  const bool verdicts_are_right = check(valid_, expected_valid_, 1);
  return check(addresses_, expected_addresses_, 20) && verdicts_are_right;
}

}  // namespace k1b::bench
