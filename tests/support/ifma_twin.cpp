#include "tests/support/ifma_twin.h"

[[gnu::constructor]] static void announce() { k1b::test::StandIns::are_linked = true; }

#define K1B_TARGET twin
#include "cpu/target.h"

#include "cpu/lanes/field52.h"
#include "cpu/lanes/passes.h"
#include "cpu/spread/row.h"
#include "tests/support/plain_ifma.h"

const k1b::cpu::Engine* k1b::cpu::ifma_engine() {
  static constexpr Engine kTwin = engine_of<Field52<PlainIfma>, Table::kMinBits>(4);
  return test::TwinOffered::now ? &kTwin : nullptr;
}

k1b::cpu::SpreadEngine* k1b::cpu::spread_engine() {
  return test::TwinOffered::now ? judge_spread<PlainIfma> : nullptr;
}
