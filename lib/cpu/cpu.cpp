#include "lib/cpu/cpu.h"

#include "lib/base/engines.h"
#include "lib/ethereum/decoder.h"
#include "lib/system/system.h"

namespace k1b {
namespace {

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

const uint8_t* long_message_of(const uint8_t* packed, const Work& work, size_t row) {
  return has_long_message(packed) ? work.rows->outside(row).data : nullptr;
}

}  // namespace

Leftovers run_alone(const LoneRows& engines, const Range& range, size_t hash_width,
                    cpu::SpreadScratch* scratch) {
  const Work& work = *range.work;
  Leftovers left;
  for (size_t row = range.first; row < range.first + range.count; ++row) {
    alignas(16) uint8_t packed[kMaxRowSize];
    const Range one = {&work, row, 1};
    pack({&one, 1}, packed, hash_width);
    cpu::Result result;
    engines.judge({packed, long_message_of(packed, work, row), work.outputs.wants_address()},
                  result, scratch, left);
    deliver(result, work.outputs, row);
  }
  return left;
}

Cpu::Cpu(k1b_engine most, size_t threads, size_t hash_width) : hash_width_(hash_width) {
  const cpu::ScalarEngine& scalar = cpu::scalar_engine();
  const std::pair<k1b_engine, const cpu::Engine*> engines[] = {
      {K1B_ENGINE_SCALAR, &scalar},
      {K1B_ENGINE_AVX2, cpu::avx2_engine()},
      {K1B_ENGINE_IFMA, cpu::ifma_engine()}};
  for (const auto& [name, each] : engines) {
    if (each == nullptr || !allows(most, name)) continue;
    engine_ = name;
    together_ = each;
  }
  if (together_ == nullptr) return;
  const uint32_t bits = together_->table_bits;
  table_ = std::make_unique_for_overwrite<cpu::Table::Entry[]>(cpu::Table::entries_for(bits));
  alone_ = {
      {table_.get(), bits}, &scalar, engine_ == K1B_ENGINE_IFMA ? cpu::spread_engine() : nullptr};
  scalar.build_table(alone_.table);
  // Callers work too, and a thread may lose its CPU in the middle of a pass.
  passes_.emplace(2 * std::max(threads, usable_cpu_count()));
}

Leftovers Cpu::run_without_pass(std::span<const Range> ranges) const {
  const LoneRows engines = has_engine() ? alone_ : LoneRows{};
  Leftovers left;
  for (const Range& range : ranges) {
    const Leftovers its = run_alone(engines, range, hash_width_);
    left.damaged += its.damaged;
    left.any_unjudged |= its.any_unjudged;
  }
  return left;
}

Leftovers Cpu::run_pass(std::span<const Range> ranges, size_t count) {
  const bool needs_pass = has_engine() && (count > 1 || alone_.spread != nullptr);
  const PassPool::Loan pass = needs_pass ? passes_->borrow() : PassPool::Loan();
  if (!pass) return run_without_pass(ranges);
  pack(ranges, pass->rows[0], hash_width_);
  bool addresses = false;
  for (const Range& range : ranges) {
    for (size_t i = 0, place = range.place; i < range.count; ++i, ++place)
      pass->long_messages[place] = long_message_of(pass->rows[place], *range.work, range.first + i);
    addresses |= range.work->outputs.wants_address();
  }

  // The last few rows go alone, if they would leave most of a vector idle.
  const bool is_scalar = count < together_->fewest_rows && alone_.spread == nullptr;
  const cpu::Engine& engine = is_scalar ? *alone_.scalar : *together_;
  const size_t last = count % engine.lanes;
  const size_t shared = last < engine.fewest_rows ? count - last : count;
  if (shared > 0) engine.judge(alone_.table, *pass, shared, addresses);
  Leftovers left;
  for (const Range& range : ranges) {
    const Outputs& outputs = range.work->outputs;
    for (size_t i = 0, place = range.place; i < range.count; ++i, ++place) {
      const cpu::LoneRow row = {pass->rows[place], pass->long_messages[place],
                                outputs.wants_address()};
      cpu::Result& result = pass->results[place];
      if (place >= shared || result.finding == cpu::Finding::kRare) {
        left.rare += place < shared ? 1 : 0;
        alone_.judge(row, result, &pass->spread_scratch, left);
      } else {
        LoneRows::mend(row, result, left);
      }
      deliver(result, outputs, range.first + i);
    }
  }
  return left;
}

// Waking a thread is worth it for some tens of microseconds of work.
Grain Cpu::grain() const {
  if (!has_engine()) return {1, 32};
  if (together_->lanes == 1) return {4, 64};
  return {2 * together_->lanes, cpu::kPassRows, together_->lanes};
}

Leftovers Cpu::run(const Work& work, ThreadPool* pool) {
  if (work.count == 1) {
    const Range range = {&work, 0, 1};
    return run_pass({&range, 1}, 1);
  }
  Grain grain = this->grain();
  // A long message is worth a thread by itself, and so are a few very long transactions.
  const auto [sampled, extra] = Head::of(work, 32);
  if (extra.annexed > sampled * Extra::kShort) grain = {1, grain.least};
  if (extra.worked > sampled * Extra::kShort * 8)
    grain = {std::min<size_t>(hash_width_, 4), std::max<size_t>(grain.least, 4)};
  std::atomic<size_t> rare = 0;
  std::atomic<size_t> damaged = 0;
  std::atomic<bool> any_unjudged = false;
  const auto run_slice = [&](size_t first, size_t last) {
    const Range range = {&work, first, static_cast<uint32_t>(last - first)};
    const Leftovers left = run_pass({&range, 1}, range.count);
    if (left.rare != 0) rare += left.rare;
    if (left.damaged != 0) damaged += left.damaged;
    if (left.any_unjudged) any_unjudged = true;
  };
  for_slices(pool, work.count, grain, run_slice);
  return {rare, damaged, any_unjudged};
}

}  // namespace k1b
