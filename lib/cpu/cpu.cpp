#include "lib/cpu/cpu.h"

#include "lib/base/cpus.h"
#include "lib/cpu/libsecp256k1.h"
#include "lib/ethereum/decoder.h"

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
        row, row.has_long_message() ? work.rows->outside(index).data : row.short_message));
  }

  void operator()(const RecoverRow& row) const {
    Key65 key{};
    Address address{};
    const bool valid = libsecp256k1::recovers(row, key);
    if (valid && work.outputs.wants_address()) {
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

// Not inlined, so that the engine can have its stack afterwards.
[[gnu::noinline]] void decode_transactions(std::span<const Range> ranges, uint8_t* packed,
                                           size_t hash_width) {
  ethereum::Decoder decoder(hash_width);
  for (const Range& range : ranges) {
    for (size_t i = 0; i < range.count; ++i, packed += kMaxRowSize) {
      if (row_at<RowHeader>(packed).is_transaction)
        decoder.decode(packed, range.work->rows->outside(range.first + i));
    }
  }
  decoder.finish();
}

// Writes the rows as an engine takes them, kMaxRowSize apart.
void pack(std::span<const Range> ranges, uint8_t* destination, size_t hash_width) {
  RowShape shape;
  for (const Range& range : ranges) {
    const Rows& rows = *range.work->rows;
    rows.pack(range.first, range.first + range.count,
              destination + size_t{range.place} * kMaxRowSize, kMaxRowSize);
    shape |= rows.shape();
  }
  if (shape.has_transactions != 0) decode_transactions(ranges, destination, hash_width);
}

}  // namespace

void run_on_libsecp256k1(const Work& work, size_t first, size_t last, size_t hash_width) {
  constexpr size_t kAtOnce = 8;  // Transactions are hashed side by side.
  alignas(16) uint8_t packed[kAtOnce][kMaxRowSize];
  for (; first < last; first += kAtOnce) {
    const Range range = {&work, first, static_cast<uint32_t>(std::min(kAtOnce, last - first))};
    pack({&range, 1}, packed[0], hash_width);
    for (size_t i = 0; i < range.count; ++i) visit_row(packed[i], Judge{work, first + i});
  }
}

Cpu::Cpu(k1b_engine most, size_t threads, size_t hash_width) : hash_width_(hash_width) {
  for (const auto& [name, lanes] : {std::pair{K1B_ENGINE_AVX2, cpu::avx2_engine()},
                                    std::pair{K1B_ENGINE_IFMA, cpu::ifma_engine()}}) {
    if (lanes == nullptr || (most != K1B_ENGINE_BEST && name > most)) continue;
    engine_ = name;
    lanes_ = lanes;
  }
  if (lanes_ == nullptr) return;
  table_ = std::make_unique_for_overwrite<cpu::Table>();
  // Callers work too, and a thread may lose its CPU in the middle of a pass.
  passes_.emplace(2 * std::max(threads, usable_cpu_count()));
  lanes_->build_table(*table_, *passes_->borrow());
}

Cpu::Leftovers Cpu::run_pass(std::span<const Range> ranges, size_t count) {
  // A group takes about as long as libsecp256k1 does for one row.
  PassPool::Loan pass =
      count > 1 && engine_ != K1B_ENGINE_LIBSECP256K1 ? passes_->borrow() : PassPool::Loan();
  if (!pass) {
    for (const Range& range : ranges)
      run_on_libsecp256k1(*range.work, range.first, range.first + range.count, hash_width_);
    return {};
  }
  pack(ranges, pass->rows[0], hash_width_);
  bool addresses = false;
  for (const Range& range : ranges) {
    const Rows& rows = *range.work->rows;
    for (size_t i = 0; i < range.count; ++i) {
      const size_t place = range.place + i;
      pass->long_messages[place] =
          has_long_message(pass->rows[place]) ? rows.outside(range.first + i).data : nullptr;
    }
    addresses |= range.work->outputs.wants_address();
  }
  lanes_->judge(*table_, *pass, count, addresses);
  Leftovers left;
  for (const Range& range : ranges) {
    for (size_t i = 0, row = range.first; i < range.count; ++i, ++row) {
      const cpu::Result& result = pass->results[range.place + i];
      if (result.finding == cpu::Finding::kValid) {
        range.work->outputs.accept(row, result.key, result.address);
      } else if (result.finding == cpu::Finding::kInvalid) {
        range.work->outputs.reject(row);
      } else {
        ++(result.finding == cpu::Finding::kRare ? left.rare : left.damaged);
        run_on_libsecp256k1(*range.work, row, row + 1, hash_width_);
      }
    }
  }
  return left;
}

// A row takes libsecp256k1 tens of microseconds. A pass costs the lanes as much as two rows,
// however few it has.
Grain Cpu::grain() const {
  if (engine_ == K1B_ENGINE_LIBSECP256K1) return {1, 32};
  return {2 * lanes_->lanes, cpu::kPassRows, lanes_->lanes};
}

Cpu::Leftovers Cpu::run(const Work& work, ThreadPool* pool) {
  Grain grain = this->grain();
  // A long message is worth a thread by itself, and so are a few very long transactions.
  const auto [sampled, extra] = Head::of(work, 32);
  if (extra.annexed > sampled * Extra::kShort) grain = {1, grain.least};
  if (extra.worked > sampled * Extra::kShort * 8)
    grain = {std::min<size_t>(hash_width_, 4), std::max<size_t>(grain.least, 4)};
  std::atomic<size_t> rare = 0;
  std::atomic<size_t> damaged = 0;
  const auto run_slice = [&](size_t first, size_t last) {
    const Range range = {&work, first, static_cast<uint32_t>(last - first)};
    const Leftovers left = run_pass({&range, 1}, range.count);
    if (left.rare != 0) rare += left.rare;
    if (left.damaged != 0) damaged += left.damaged;
  };
  for_slices(pool, work.count, grain, run_slice);
  return {rare, damaged};
}

}  // namespace k1b
