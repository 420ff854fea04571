#include "bench/workload.h"

#include <algorithm>
#include <map>

#include "lib/base/thread_pool.h"
#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"

namespace k1b::bench {
namespace {

void make_row(Kind kind, Mix mix, vectors::Random& random, client::Row& row,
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
    answer = kind == Kind::kRecover ? vectors::recovered(row.key) : client::Answer{.valid = 1};
  }
}

}  // namespace

const Workload& Workload::get(Kind kind, Mix mix) {
  static std::map<std::pair<Kind, Mix>, Workload> made;
  Workload& workload = made[{kind, mix}];
  if (workload.rows.empty()) {
    workload = {kind, std::vector<client::Row>(kMillion), std::vector<client::Answer>(kMillion)};
    ThreadPool(0).for_slices(kMillion, 1000, [&](size_t first, size_t last) {
      vectors::Random random(first);
      for (size_t i = first; i < last; ++i)
        make_row(kind, mix, random, workload.rows[i], workload.answers[i]);
    });
  }
  return workload;
}

HostBatch::HostBatch(const Workload& workload, size_t count, Shape shape)
    : workload_(workload), key_size_(workload.rows[0].key_size), valid_(count) {
  const Kind kind = workload.kind;
  const size_t signature_size = kind == Kind::kTweak ? 32 : 64;
  const size_t key_size = kind == Kind::kEcdsa ? key_size_ : kind == Kind::kRecover ? 0 : 32;
  const size_t selector_size = kind == Kind::kRecover || kind == Kind::kTweak ? 1 : 0;
  const size_t row_size = 32 + signature_size + key_size + selector_size;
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
  views_.digest = views_.message = column(32, [&](const Row& row) {
    return kind == Kind::kSchnorr ? row.message.data() : row.digest.data();
  });
  views_.message_size = 32;
  views_.signature = column(signature_size, [](const Row& row) { return row.signature.data(); });
  views_.key = column(key_size, [](const Row& row) { return row.key.data(); });
  views_.selector = column(selector_size, [](const Row& row) { return &row.selector; });
  views_.key_size = {&key_size_, 0};

  for (size_t i = 0; i < count; ++i) {
    const client::Answer& answer = workload.answers[i % kMillion];
    expected_valid_.push_back(answer.valid);
    if (kind == Kind::kRecover) {
      expected_addresses_.insert(expected_addresses_.end(), answer.address.begin(),
                                 answer.address.end());
    }
  }
  addresses_.resize(expected_addresses_.size());
  check_and_spoil();
}

client::AnswerViews HostBatch::answers() {
  return {valid_.data(), {}, {workload_.kind == Kind::kRecover ? addresses_.data() : nullptr, 20}};
}

bool HostBatch::check_and_spoil() {
  const bool right = valid_ == expected_valid_ && addresses_ == expected_addresses_;
  std::fill(valid_.begin(), valid_.end(), 2);
  std::fill(addresses_.begin(), addresses_.end(), 2);
  return right;
}

}  // namespace k1b::bench
