#include "bench/workload.h"

#include <algorithm>
#include <map>

#include "lib/base/thread_pool.h"
#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"

namespace k1b::bench {
namespace {

void make_row(Check kind, Mix mix, vectors::Random& random, client::Row& row,
              client::Answer& answer) {
  if (mix == Mix::kSlowest) {
    row = vectors::slowest_row(random);  // Valid with a chance of 2^-255.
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

const Workload& Workload::get(Check kind, Mix mix) {
  static std::map<std::pair<Check, Mix>, Workload> made;
  Workload& workload = made[{kind, mix}];
  if (workload.rows.empty()) {
    workload = {kind, std::vector<client::Row>(kMillion), std::vector<client::Answer>(kMillion)};
    ThreadPool pool;
    pool.start(0);
    pool.for_slices(kMillion, 1000, [&](size_t first, size_t last) {
      vectors::Random random(first);
      for (size_t i = first; i < last; ++i)
        make_row(kind, mix, random, workload.rows[i], workload.answers[i]);
    });
  }
  return workload;
}

HostBatch::HostBatch(const Workload& workload, size_t count, Shape shape)
    : workload_(workload), key_size_(workload.rows[0].key_size), valid_(count) {
  const Check kind = workload.kind;
  const size_t key_size = kind == Check::kEcdsa ? key_size_ : 32;
  const size_t row_size = kind == Check::kEcdsa || kind == Check::kSchnorr ? 96 + key_size : 97;
  inputs_.resize(count * row_size);

  size_t offset = 0;
  const auto column = [&](size_t size, auto field) {
    uint8_t* base = inputs_.data() + (shape == Shape::kColumns ? offset * count : offset);
    const size_t stride = shape == Shape::kColumns ? size : row_size;
    for (size_t i = 0; i < count; ++i)
      std::copy_n(field(workload.rows[i % kMillion]), size, base + i * stride);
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
    const client::Answer& answer = workload.answers[i % kMillion];
    expected_valid_.push_back(answer.valid);
    if (kind == Check::kRecover) {
      expected_addresses_.insert(expected_addresses_.end(), answer.address.begin(),
                                 answer.address.end());
    }
  }
  addresses_.resize(expected_addresses_.size());
  check_and_spoil();
}

client::AnswerViews HostBatch::answers() {
  return {valid_.data(), {}, {workload_.kind == Check::kRecover ? addresses_.data() : nullptr, 20}};
}

bool HostBatch::check_and_spoil() {
  const bool right = valid_ == expected_valid_ && addresses_ == expected_addresses_;
  std::fill(valid_.begin(), valid_.end(), 2);
  std::fill(addresses_.begin(), addresses_.end(), 2);
  return right;
}

}  // namespace k1b::bench
