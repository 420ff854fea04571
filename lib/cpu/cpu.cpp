#include "lib/cpu/cpu.h"

#include "lib/base/cpus.h"
#include "lib/cpu/libsecp256k1.h"

namespace k1b {
namespace {

// Writes libsecp256k1's results for row `index`.
struct Judge {
  const Work& work;
  size_t index;

  void operator()(const EcdsaRow& row) const { put(libsecp256k1::verifies(row)); }
  void operator()(const TweakRow& row) const { put(libsecp256k1::verifies(row)); }

  void operator()(const SchnorrRow& row) const {
    put(libsecp256k1::verifies(
        row, row.has_long_message() ? work.rows->long_message(index) : row.short_message));
  }

  void operator()(const RecoverRow& row) const {
    Key65 key{};
    Address address{};
    const bool valid = libsecp256k1::recovers(row, key);
    if (valid && work.outputs.format().has_address) {
      Bytes32 xy[2];
      std::memcpy(xy, &key[1], sizeof xy);
      address = ethereum_address(xy[0], xy[1]);
    }
    put(valid, key, address);
  }

  void put(bool valid, const Key65& key = {}, const Address& address = {}) const {
    if (!valid) return work.outputs.reject(index);
    work.outputs.accept(index, &key[1], &address);
  }
};

size_t round_up(size_t count, size_t step) { return (count + step - 1) / step * step; }

}  // namespace

void run_on_libsecp256k1(const Work& work, size_t first, size_t last) {
  constexpr size_t kAtOnce = 8;  // Transactions are hashed side by side.
  alignas(16) uint8_t packed[kAtOnce][kMaxRowSize];
  for (; first < last; first += kAtOnce) {
    const size_t count = std::min(kAtOnce, last - first);
    work.rows->pack(first, first + count, packed[0], kMaxRowSize, nullptr);
    for (size_t i = 0; i < count; ++i) visit_row(packed[i], Judge{work, first + i});
  }
}

Cpu::Cpu(k1b_engine most, size_t threads) {
  for (const auto& [name, lanes] : {std::pair{K1B_ENGINE_AVX2, simd::avx2_engine()},
                                    std::pair{K1B_ENGINE_IFMA, simd::ifma_engine()}}) {
    if (lanes == nullptr || (most != K1B_ENGINE_BEST && name > most)) continue;
    engine_ = name;
    lanes_ = lanes;
  }
  if (lanes_ == nullptr) return;
  table_ = std::make_unique_for_overwrite<simd::Table>();
  // Callers work too, and a thread may lose its CPU in the middle of a pass.
  passes_.emplace(2 * std::max(threads, usable_cpu_count()));
  lanes_->build_table(*table_, *passes_->borrow());
}

Cpu::Leftovers Cpu::run_pass(const Work& work, size_t first, size_t count) {
  // A group takes about as long as libsecp256k1 does for one row.
  PassPool::Loan pass =
      count > 1 && engine_ != K1B_ENGINE_LIBSECP256K1 ? passes_->borrow() : PassPool::Loan();
  if (!pass) {
    run_on_libsecp256k1(work, first, first + count);
    return {};
  }
  work.rows->pack(first, first + count, pass->rows[0], simd::kRowSize, nullptr);
  for (size_t i = 0; i < count; ++i) pass->long_messages[i] = work.rows->long_message(first + i);
  lanes_->judge(*table_, *pass, count, work.outputs.format().has_address);
  Leftovers left;
  for (size_t i = 0; i < count; ++i) {
    const simd::Result& result = pass->results[i];
    if (result.finding == simd::Finding::kValid) {
      work.outputs.accept(first + i, result.key, result.address);
    } else if (result.finding == simd::Finding::kInvalid) {
      work.outputs.reject(first + i);
    } else {
      ++(result.finding == simd::Finding::kRare ? left.rare : left.damaged);
      run_on_libsecp256k1(work, first + i, first + i + 1);
    }
  }
  return left;
}

Cpu::Leftovers Cpu::run(const Work& work, ThreadPool* pool) {
  const size_t threads = pool == nullptr ? 1 : pool->size();
  // The threads should end together, which takes several slices each. A row takes libsecp256k1 tens
  // of microseconds. A pass costs the lanes as much as two rows, however few it has.
  size_t grain = std::clamp<size_t>(work.count / (8 * threads), 1, 32);
  if (engine_ != K1B_ENGINE_LIBSECP256K1) {
    const size_t share = (work.count + threads - 1) / threads;
    const size_t slices = threads == 1 ? 1 : std::clamp<size_t>(share / 64, 1, 8);
    grain = std::min(round_up(std::max(share / slices, 2 * lanes_->lanes), lanes_->lanes),
                     simd::kPassRows);
  }
  std::atomic<size_t> rare = 0;
  std::atomic<size_t> damaged = 0;
  const auto run_slice = [&](size_t first, size_t last) {
    const Leftovers left = run_pass(work, first, last - first);
    if (left.rare != 0) rare += left.rare;
    if (left.damaged != 0) damaged += left.damaged;
  };
  if (pool != nullptr) {
    pool->for_slices(work.count, grain, run_slice);
  } else {
    for (size_t i = 0; i < work.count; i += grain) run_slice(i, std::min(i + grain, work.count));
  }
  return {rare, damaged};
}

}  // namespace k1b
