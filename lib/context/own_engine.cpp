#include "lib/context/own_engine.h"

#include "lib/context/known_answers.h"
#include "lib/cpu/cpu.h"
#include "lib/system/system.h"

namespace k1b {
namespace {

// Calls work(scratch). Only the spread engine is given one, so the others need little stack.
template <class Work>
void with_scratch_for(const LoneRows& engines, Work work) {
  const auto on_stack = [&]() __attribute__((noinline)) {
    cpu::SpreadScratch scratch;
    work(&scratch);
  };
  engines.spread != nullptr ? on_stack() : work(nullptr);
}

}  // namespace

LoneRows OwnEngine::engines_at(Stage stage) {
  if (stage >= Stage::kLastResort) return {};
  return {{stage >= Stage::kScalar ? table_ : nullptr, kTableBits},
          &cpu::scalar_engine(),
          stage == Stage::kSpread ? cpu::spread_engine() : nullptr};
}

// Threads may end their tests in any order, and a failure is final.
OwnEngine::Stage OwnEngine::advance_to(Stage next) {
  Stage now = stage_;
  while (now < next && !stage_.compare_exchange_weak(now, next)) {
  }
  return std::max(now, next);
}

bool OwnEngine::passes(Stage stage) {
  struct {
    LoneRows engines;
    size_t damaged = 0;
  } test = {engines_at(stage)};
  // A std::function allocates nothing for one pointer.
  const bool right = passes_self_test_alone([&test](const Work& work) {
    with_scratch_for(test.engines, [&](cpu::SpreadScratch* scratch) {
      test.damaged += run_alone(test.engines, {&work, 0, 1}, 1, scratch).damaged;
    });
  });
  return right && test.damaged == 0;
}

// One thread builds the table. Those that come meanwhile do without it.
OwnEngine::Stage OwnEngine::set_up() {
  const uint32_t process = fork_depth() + 1;
  const bool builds = builder_ != process && builder_.exchange(process) != process;
  if (!builds && stage_ != Stage::kUntested) return stage_;

  Stage tried = Stage::kWithoutTable;
  if (builds) {
    cpu::scalar_engine().build_table({table_, kTableBits});
    tried = cpu::spread_engine() != nullptr ? Stage::kSpread : Stage::kScalar;
  }
  // The spread engine leaves some rows to the scalar one.
  if (passes(tried) && (tried != Stage::kSpread || passes(Stage::kScalar)))
    return advance_to(tried);
  ++faults_;
  return advance_to(last_resort_passes_self_test() ? Stage::kLastResort : Stage::kUnusable);
}

OwnEngine::Stage OwnEngine::stage() {
  const Stage now = stage_.load(std::memory_order_acquire);
  return now >= Stage::kScalar ? now : set_up();
}

k1b_status OwnEngine::judge(const cpu::LoneRow& row, cpu::Result& result) {
  const Stage now = stage();
  if (now == Stage::kUnusable) return K1B_ERROR_SELF_TEST;
  const LoneRows engines = engines_at(now);
  Leftovers left;
  with_scratch_for(engines,
                   [&](cpu::SpreadScratch* scratch) { engines.judge(row, result, scratch, left); });
  if (left.damaged != 0) ++faults_;
  return left.error().status;
}

k1b_one_info OwnEngine::info() {
  const LoneRows engines = engines_at(stage());
  k1b_engine engine = last_resort::engine();
  if (engines.scalar != nullptr) engine = K1B_ENGINE_SCALAR;
  if (engines.spread != nullptr) engine = K1B_ENGINE_IFMA;
  return {engine, faults_};
}

}  // namespace k1b
