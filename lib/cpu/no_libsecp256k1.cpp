// The last resort of a build without libsecp256k1.
#include "lib/cpu/last_resort.h"

namespace k1b::last_resort {

k1b_engine engine() { return K1B_ENGINE_SCALAR; }

// Without a table, since that may be what is damaged.
void judge(const cpu::LoneRow& row, cpu::Result& result) {
  cpu::scalar_engine().judge_alone({nullptr, cpu::Table::kMinBits}, row, result);
}

void self_test() {}

}  // namespace k1b::last_resort
