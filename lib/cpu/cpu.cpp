#include "lib/cpu/cpu.h"

#include "lib/cpu/libsecp256k1.h"

namespace k1b {
namespace {

// Writes the results of row `index`.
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

void judge_rows(const Work& work, size_t first, size_t last) {
  constexpr size_t kAtOnce = 8;  // Transactions are hashed side by side.
  alignas(16) uint8_t packed[kAtOnce][kMaxRowSize];
  for (; first < last; first += kAtOnce) {
    const size_t count = std::min(kAtOnce, last - first);
    work.rows->pack(first, first + count, packed[0], kMaxRowSize, nullptr);
    for (size_t i = 0; i < count; ++i) visit_row(packed[i], Judge{work, first + i});
  }
}

}  // namespace

void run_on_cpu(const Work& work) { judge_rows(work, 0, work.count); }

void run_on_cpu(const Work& work, ThreadPool& pool) {
  // A row takes tens of microseconds, so slices can be small, and the threads end together.
  const size_t grain = std::clamp<size_t>(work.count / (8 * pool.size()), 1, 32);
  pool.for_slices(work.count, grain,
                  [&](size_t first, size_t last) { judge_rows(work, first, last); });
}

}  // namespace k1b
