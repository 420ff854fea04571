// What the self-checks catch: one random bit is flipped somewhere while one row is judged.
#include <cstring>

#include "cuda/kernels/plan.h"
#include "lib/request/packing.h"
#include "programs/generator/ordinary.h"
#include "tests/support/backend_test.h"
#include "tests/support/hooks.h"
#include "tests/support/twin.h"

namespace k1b::test {
namespace {

enum class Place { kLiveValue, kRowState, kTable, kResult };
constexpr std::array kPlaceNames = {"a live value", "a row's state", "the table for G", "a result"};

struct Flip {
  Place place;
  size_t bit;  // Both are taken modulo what there is.
  size_t when;
};

// One row on the host twin, with memory to spare for where a flipped index leads.
class Bench {
 public:
  static constexpr uint32_t kTableBits = 12;

  Bench() : table_(GeneratorTable{nullptr, kTableBits}.size() + (1U << kTableBits)), jobs_(2) {
    chunk_.count = 1;
    chunk_.rows = packed_;
    chunk_.results = result_;
    chunk_.jobs = jobs_.data();
    chunk_.generator = {table_.data(), kTableBits};
    for (const Launch& launch : Plan(chunk_.generator)) run_on_host(launch, chunk_);
  }

  void load(Check kind, const Row& row, Kernels kernels) {
    const uint8_t* signature = row.signature.data();
    if (kind == Check::kEcdsa)
      pack_ecdsa(packed_, row.digest.data(), signature, row.key.data(), row.key_size, false);
    if (kind == Check::kRecover)
      pack_recover(packed_, row.digest.data(), signature, row.recovery_id, false);
    if (kind == Check::kSchnorr)
      pack_schnorr(packed_, row.message.data(), 32, signature, row.key.data());
    if (kind == Check::kTweak)
      pack_tweak(packed_, row.key.data(), row.tweak.data(), row.output_key.data(), row.parity);
    plan_ = Plan({kind}, kernels, 1, 0);
    chunk_.group = plan_.group();
    chunk_.result_format = {.has_address = kind == Check::kRecover};
    hooks = {};
    for (const Launch& launch : plan_) run_on_host(launch, chunk_);
    live_values_ = std::max<size_t>(static_cast<size_t>(hooks.live_values), 1);
  }

  // The answer that the host would take, or nothing for a fault.
  std::optional<Answer> run(const Flip& flip, bool self_checks) {
    const auto flip_in = [&](void* memory, size_t size) {
      static_cast<uint8_t*>(memory)[flip.bit / 8 % size] ^=
          static_cast<uint8_t>(1U << flip.bit % 8);
    };
    // The state is hit during an operation or between two kernels, by turns.
    const bool in_state = flip.place == Place::kRowState;
    const bool between = in_state && flip.when % 2 == 0;
    const Strike strike = [&](uint8_t* value, size_t size) {
      in_state ? flip_in(jobs_.data(), sizeof(Job)) : flip_in(value, size);
    };
    // The row takes one entry of a window, so all of them stand for that one.
    const auto flip_window = [&] {
      const GeneratorTable& table = chunk_.generator;
      const size_t first = flip.when % table.windows() * table.window_size();
      for (size_t i = 0; i < table.window_size() && flip.place == Place::kTable; ++i) {
        flip_in(&table_[first + i], sizeof(Affine<U256>));
      }
    };
    hooks = {.strike = &strike, .self_checks = self_checks};
    if (flip.place == Place::kLiveValue || (in_state && !between)) {
      hooks.strike_at = static_cast<int64_t>(flip.when / 2 % live_values_);
    }
    flip_window();
    const auto steps = static_cast<size_t>(plan_.end() - plan_.begin());
    for (size_t i = 0; i < steps; ++i) {
      run_on_host(plan_.begin()[i], chunk_);
      if (between && i == flip.when / 2 % (steps - 1)) flip_in(jobs_.data(), sizeof(Job));
    }
    flip_window();
    hooks = {};
    if (flip.place == Place::kResult) flip_in(result_, chunk_.result_format.size());
    return read_result(self_checks);
  }

  // The problem that the loaded row poses.
  Problem problem() {
    run_on_host(*plan_.begin(), chunk_);
    return jobs_[0].problem;
  }

  // The same as `run`, with the row's problem replaced once it has been posed.
  std::optional<Answer> run_as(const Problem& problem, bool self_checks) {
    hooks = {.self_checks = self_checks};
    for (const Launch& launch : plan_) {
      run_on_host(launch, chunk_);
      if (launch.step == Step::kPose) jobs_[0].problem = problem;
    }
    hooks = {};
    return read_result(self_checks);
  }

 private:
  std::optional<Answer> read_result(bool self_checks) const {
    const auto verdict = *reinterpret_cast<const Verdict*>(result_);
    const Outcome outcome = verdict.outcome();
    if (outcome != Outcome::kValid && outcome != Outcome::kInvalid) return {};
    if (self_checks && !verdict.bears(plan_.final_ticket(0), chunk_.result_format.seal_of(result_)))
      return {};
    Answer answer = {.valid = outcome == Outcome::kValid ? uint8_t{1} : uint8_t{0}};
    if (answer.valid != 0 && chunk_.result_format.has_address) {
      std::memcpy(answer.address.data(), result_ + sizeof verdict, answer.address.size());
    }
    return answer;
  }

  alignas(16) uint8_t packed_[kMaxRowSize] = {};
  alignas(4) uint8_t result_[24] = {};
  std::vector<Affine<U256>> table_;
  std::vector<Job> jobs_;
  Chunk chunk_ = {};
  Plan plan_{GeneratorTable{nullptr, kTableBits}};
  size_t live_values_ = 1;
};

struct Tally {
  size_t flips = 0;
  size_t harmful = 0;  // Without the self-checks, these give another answer.
  size_t caught = 0;   // Of those.
};

void print(const char* name, const Tally& tally) {
  std::cout << "  " << name << ": " << tally.flips << " flips, " << tally.harmful
            << " would change the answer, " << tally.caught << " of those caught\n";
}

// A random flip hardly ever makes an invalid row valid, with self-checks or without. This one is
// aimed: the row is one bit away from a valid one, and the flip restores that bit.
TEST(Flips, OneThatUndoesTheDamageToARowIsCaught) {
  vectors::Random random(2);
  Bench bench;
  for (size_t round = 0; round < 90; ++round) {
    const Check kind = std::array{Check::kEcdsa, Check::kSchnorr, Check::kTweak}.at(round % 3);
    const auto kernels = static_cast<Kernels>(round / 3 % 3);
    Row row = vectors::signed_row(kind, random, 33);
    bench.load(kind, row, kernels);
    const Problem sound = bench.problem();
    // These fields enter the problem as they are.
    uint8_t* field = kind == Check::kTweak ? row.tweak.data() : &row.signature[32];
    field[8 + random.below(24)] ^= static_cast<uint8_t>(1U << random.below(8));
    bench.load(kind, row, kernels);
    ASSERT_TRUE(bench.run_as(bench.problem(), true) == Answer{}) << round;
    ASSERT_TRUE(bench.run_as(sound, false) == Answer{.valid = 1}) << round;
    ASSERT_FALSE(bench.run_as(sound, true)) << round;
  }
}

TEST(Flips, NineInTenRandomOnesAreCaught) {
  if (kSanitized) GTEST_SKIP() << "a flipped index is undefined behaviour";
  bounds_may_break = true;
  vectors::Random random(1);
  Bench bench;
  std::array<Tally, 4> by_place;
  std::array<Tally, 4> by_check;
  for (size_t round = 0; round < 600; ++round) {
    const Check kind = kChecks.at(round % 4);
    Row row = vectors::signed_row(kind, random, random.pick({33U, 65U}));
    // A third are one bit away from a valid row, which is as near as an invalid one comes.
    if (round % 3 == 0) vectors::corrupt(kind, row, random);
    Answer right = vectors::ask_libsecp256k1(kind, row);
    right.key = {};
    bench.load(kind, row, static_cast<Kernels>(round / 12 % 3));
    for (size_t i = 0; i < 20; ++i) {
      const Flip flip = {static_cast<Place>(i % 4), random.below(SIZE_MAX), random.below(SIZE_MAX)};
      const std::optional<Answer> checked = bench.run(flip, true);
      ASSERT_FALSE(right.valid == 0 && checked && checked->valid != 0) << round << ' ' << i;
      const std::optional<Answer> unchecked = checked == right ? right : bench.run(flip, false);
      for (Tally* tally : {&by_place.at(i % 4), &by_check.at(round % 4)}) {
        ++tally->flips;
        if (!unchecked || unchecked == right) continue;
        ++tally->harmful;
        if (!checked) ++tally->caught;
      }
    }
  }
  bounds_may_break = false;
  for (size_t i = 0; i < 4; ++i) print(kPlaceNames.at(i), by_place.at(i));
  for (size_t i = 0; i < 4; ++i) print(name_of(kChecks.at(i)), by_check.at(i));
  for (const auto& tallies : {by_place, by_check}) {
    for (const Tally& tally : tallies) {
      EXPECT_GT(tally.harmful, 100U);
      EXPECT_GE(10 * tally.caught, 9 * tally.harmful);
    }
  }
}

}  // namespace
}  // namespace k1b::test
