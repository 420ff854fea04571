#include "programs/soak/hot_round.h"

#include <algorithm>
#include <cstring>

#include "programs/generator/oracles.h"

namespace k1b::tools {
namespace {

constexpr size_t kSpoiledEvery = 61;
constexpr size_t kSampledEvery = 4093;
constexpr size_t kMostDisagreements = 16;

// Eight times as fast as Random::fill, for a multiple of 8 bytes.
void fill(std::span<uint8_t> bytes, vectors::Random& random) {
  for (size_t at = 0; at < bytes.size(); at += 8) {
    const uint64_t word = random.word();
    std::memcpy(&bytes[at], &word, 8);
  }
}

}  // namespace

// The first round's r are random, so half of its rows are invalid. After that, r is the x of the
// key that the row last recovered.
HotRounds::HotRounds(k1b_context* context, size_t count, vectors::Random& random)
    : context_(context),
      random_(random),
      digests_(count),
      signatures_(count),
      keys_(count),
      key_sizes_(count),
      recovery_ids_(count),
      valid_(count) {}

void HotRounds::recover() {
  for (size_t i = 0; i < valid_.size(); ++i) {
    const bool has_x = keys_[i][0] != 0;
    std::copy_n(&keys_[i][1], 32, signatures_[i].begin());
    fill(std::span(signatures_[i]).last(has_x ? 32 : 64), random_);
    fill(digests_[i], random_);
    recovery_ids_[i] = digests_[i][0] & 1;
  }
  call(Check::kRecover);
}

// Most keys are compressed first, and some digests spoiled.
void HotRounds::verify() {
  for (size_t i = 0; i < valid_.size(); ++i) {
    key_sizes_[i] = i % 8 == 0 ? 65 : 33;
    if (key_sizes_[i] == 33 && valid_[i] == 1) keys_[i][0] = 2 | (keys_[i][64] & 1);
    if (i % kSpoiledEvery == 0) digests_[i][random_.below(32)] ^= 1;
  }
  call(Check::kEcdsa);
}

void HotRounds::call(Check kind) {
  client::RowViews rows = {};
  rows.digest = {digests_.data(), 32};
  rows.signature = {signatures_.data(), 64};
  rows.key = {keys_.data(), 65};
  rows.key_size = {key_sizes_.data(), 4};
  rows.recovery_id = {recovery_ids_.data(), 1};
  k1batch::throw_on_error(client::call(context_, kind, valid_.size(), rows, K1B_HIGH_S_ACCEPT,
                                       {valid_.data(), {keys_.data(), 65}, {}}));
}

client::Row HotRounds::row(size_t index) const {
  return {.digest = digests_[index],
          .signature = signatures_[index],
          .key = keys_[index],
          .recovery_id = recovery_ids_[index],
          .key_size = key_sizes_[index]};
}

void HotRounds::compare(Check kind, size_t index, Tally& tally) const {
  if (tally.disagreements.size() >= kMostDisagreements) return;
  const client::Answer expected = vectors::ask_libsecp256k1(kind, row(index), K1B_HIGH_S_ACCEPT);
  ++tally.sampled;
  if (expected.valid != valid_[index] ||
      (kind == Check::kRecover && expected.key != keys_[index])) {
    tally.disagreements.push_back(
        disagreement(kind, row(index), K1B_HIGH_S_ACCEPT, expected.valid, valid_[index]));
  }
}

Tally HotRounds::next() {
  Tally tally = {.hot = 2 * valid_.size()};
  const size_t sampled = random_.below(std::min(kSampledEvery, valid_.size()));
  std::vector<bool> has_x(valid_.size());
  for (size_t i = 0; i < valid_.size(); ++i) has_x[i] = keys_[i][0] != 0;

  recover();
  for (size_t i = 0; i < valid_.size(); ++i) {
    const bool is_surprise = has_x[i] && valid_[i] == 0;
    if (is_surprise || i % kSampledEvery == sampled) compare(Check::kRecover, i, tally);
  }

  const std::vector<uint8_t> recovered = valid_;
  verify();
  for (size_t i = 0; i < valid_.size(); ++i) {
    const uint8_t expected = i % kSpoiledEvery == 0 ? 0 : recovered[i];
    tally.invalid += 2U - recovered[i] - valid_[i];
    if (valid_[i] != expected && tally.disagreements.size() < kMostDisagreements) {
      tally.disagreements.push_back(
          disagreement(Check::kEcdsa, row(i), K1B_HIGH_S_ACCEPT, expected, valid_[i]));
    }
    if (i % kSampledEvery == sampled) compare(Check::kEcdsa, i, tally);
  }
  return tally;
}

}  // namespace k1b::tools
