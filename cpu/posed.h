// The start and the end of a row in every one of the CPU's engines.
#pragma once

#include "cpu/engine.h"
#include "math/checks/conclusion.h"
#include "math/curve/generator.h"

namespace k1b::inline K1B_TARGET {

static_assert(cpu::kRowSize == kMaxRowSize);
static_assert(cpu::Table::entries_for(13) == GeneratorTable{nullptr, 13}.size());

inline GeneratorTable view_of(const cpu::Table& table) {
  return {reinterpret_cast<Affine<U256>*>(table.entries), table.bits};
}

// A T in working memory, with no initial value.
template <class T, size_t Size>
T& in_scratch(cpu::Scratch<Size>& scratch) {
  static_assert(sizeof(T) <= Size && std::is_trivially_default_constructible_v<T>);
  return *new (scratch.bytes) T;
}

// A row that is well formed.
struct Posed {
  Problem problem;
  cpu::Result* result;
  uint8_t seal;    // Of the problem.
  bool is_tweak;   // Then a is 1.
  bool is_intact;  // No self-check has failed.

  // Returns whether the row is well formed. If not, it has its finding. A Schnorr row may come with
  // its challenge_hash.
  template <class F>
  bool take(const uint8_t* packed, const uint8_t* long_message, cpu::Result& its_result,
            const U256* challenge = nullptr) {
    bool is_well_formed = false;
    its_result.finding = cpu::Finding::kDamaged;
    visit_row(packed, [&](const auto& row) {
      is_well_formed =
          challenge != nullptr
              ? pose_hashed<F>(*reinterpret_cast<const SchnorrRow*>(packed), *challenge, problem)
              : pose<F>(row, long_message, problem);
      is_tweak = row.header.check == Check::kTweak;
      if (!is_well_formed) its_result.finding = cpu::Finding::kInvalid;
    });
    if (!is_well_formed) return false;
    result = &its_result;
    seal = problem.seal().byte();
    is_intact = true;
    return true;
  }

  bool recovers() const { return problem.goal == Goal::kOutput; }

  // The outcome counts only if the row got as far as its fractions.
  cpu::Finding finding(State state, Outcome outcome) const {
    using cpu::Finding;
    if (K1B_FAILS(is_intact && seal == problem.seal().byte())) return Finding::kDamaged;
    if (state == State::kPosed) return Finding::kRare;
    if (state == State::kAccepted) return Finding::kValid;
    if (state == State::kRejected) return Finding::kInvalid;
    if (state != State::kFractions) return Finding::kDamaged;
    if (outcome == Outcome::kValid) return Finding::kValid;
    return outcome == Outcome::kInvalid ? Finding::kInvalid : Finding::kDamaged;
  }
};

}  // namespace k1b::inline K1B_TARGET
