#include "lib/cpu/cpu.h"

#include <secp256k1.h>

#include <algorithm>
#include <cstdio>

// What the private libsecp256k1 has for `stderr`: see cmake/secp256k1.cmake. It writes there only
// on a misuse or a failed self-test, and this library lets it meet neither.
extern "C" {
FILE* k1batch_secp256k1_stderr = nullptr;
}

namespace k1b {

void run_on_cpu(const Call& call, size_t first, size_t last) {
  for (size_t row = first; row < last; ++row) {
    Key65 key{};
    if (!call.columns.judge(row, call.rules, key)) {
      call.outputs.reject(row);
      continue;
    }
    Address address{};
    if (call.outputs.format().has_address) {
      Bytes32 xy[2];
      std::memcpy(xy, &key[1], sizeof xy);
      address = ethereum_address(xy[0], xy[1]);
    }
    call.outputs.accept(row, &key[1], &address);
  }
}

void run_on_cpu(const Call& call, ThreadPool& pool) {
  // A row takes tens of microseconds, so slices can be small, and the threads end together.
  const size_t grain = std::clamp<size_t>(call.count / (8 * pool.size()), 1, 32);
  pool.for_slices(call.count, grain,
                  [&](size_t first, size_t last) { run_on_cpu(call, first, last); });
}

void run_libsecp256k1s_self_test() { secp256k1_selftest(); }

}  // namespace k1b
