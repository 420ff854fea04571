// A pass of rows, from bytes to results: posing, forming groups, and the inversions that they
// share.
#pragma once

#include <array>

#include "cpu/lanes/challenges.h"
#include "cpu/lanes/group.h"

namespace k1b::inline K1B_TARGET {

template <class F, uint32_t TableBits>
class Judge {
 public:
  void run(const GeneratorTable& table, cpu::Pass& pass, size_t count, bool addresses) {
    hash_challenges(pass, count);
    pose_rows(pass, count);
    form_groups();
    if (group_count_ == 0) return;
    invert_divisors();
    take_roots();
    groups_[0].start_recoding(multiplier_.recoder);
    for (uint32_t i = 0; i < group_count_; ++i)
      groups_[i].conclude(multiplier_, table, i + 1 < group_count_ ? &groups_[i + 1] : nullptr);
    invert_denominators();
    for (uint32_t i = 0; i < group_count_; ++i) groups_[i].write_results(addresses);
  }

 private:
  using Divisor = Scalars<typename F::Instructions>;

  // In each of these two, each lane has a product of its own.
  struct Divisors {
    Group<F>* groups;

    bool has(uint32_t i) const { return groups[i].divides(); }
    Divisor of(uint32_t i) const { return groups[i].problems.rows.scalars(&Problem::divisor); }
    Divisor& inverse_of(uint32_t i) const { return groups[i].inverse_divisor; }
  };

  struct Denominators {
    Group<F>* groups;

    MaskOf<F> has(uint32_t i) const { return groups[i].has_fractions(); }
    const F& of(uint32_t i) const { return groups[i].fractions.denominator; }
    F& inverse_of(uint32_t i) const { return groups[i].inverse_denominator; }
  };

  template <class T>
  struct Powers {
    T of[kRootLinks + 1];
  };

  using Hasher = Challenges<typename F::Instructions>;

  // The row, if its challenge is hashed on lanes.
  static const SchnorrRow* with_usual_message(const uint8_t* packed) {
    const auto* row = reinterpret_cast<const SchnorrRow*>(packed);
    const bool is_usual =
        row->header.check == Check::kSchnorr && row->message_size == Hasher::kMessageSize;
    return is_usual ? row : nullptr;
  }

  [[gnu::noinline]] void hash_challenges(const cpu::Pass& pass, size_t count) {
    Hasher hasher;
    for (size_t i = 0; i < count; ++i) {
      if (const SchnorrRow* row = with_usual_message(pass.rows[i]))
        hasher.add(*row, challenges_[i]);
    }
    hasher.finish();
  }

  // A malformed row takes no lane.
  [[gnu::noinline]] void pose_rows(cpu::Pass& pass, size_t count) {
    posed_count_ = 0;
    for (size_t i = 0; i < count; ++i) {
      const U256* challenge =
          with_usual_message(pass.rows[i]) != nullptr ? &challenges_[i] : nullptr;
      Posed& posed = posed_[posed_count_];
      if (posed.take<F>(pass.rows[i], pass.long_messages[i], pass.results[i], challenge))
        ++posed_count_;
    }
  }

  // Recoveries conclude in another way, and have groups of their own. Tweaks need no ladder, so
  // they come last, and join others only to fill a group.
  void form_groups() {
    group_count_ = 0;
    size_t lane = 0;
    const auto place = [&](auto is_wanted) {
      for (Posed* row = posed_; row != posed_ + posed_count_; ++row) {
        if (!is_wanted(*row)) continue;
        if (lane == 0) groups_[group_count_++].inverse_denominator = {};
        for (size_t i = lane; i < F::kLanes; ++i)
          groups_[group_count_ - 1].problems.rows.of[i] = row;
        lane = (lane + 1) % F::kLanes;
      }
    };
    place([](const Posed& row) { return row.recovers(); });
    lane = 0;
    place([](const Posed& row) { return !row.recovers() && !row.is_tweak; });
    place([](const Posed& row) { return row.is_tweak; });
  }

  // A pass in which no row divides is spared the inversion.
  [[gnu::noinline]] void invert_divisors() {
    uint32_t count = group_count_;
    while (count > 0 && !groups_[count - 1].divides()) --count;
    if (count > 0) invert_together(Divisors{groups_}, count, Divisor{{typename F::Words{} + 1}});
  }

  // Each of a root's squares waits for the one before, so up to four groups take turns.
  void take_roots() { take_roots<F>(take_roots<Both<F>>(take_roots<Both<Both<F>>>(0))); }

  // Of as many groups at a time as a T has values, from `first` on. Returns the first that is left.
  template <class T>
  [[gnu::noinline]] uint32_t take_roots(uint32_t first) {
    constexpr uint32_t kCount = sizeof(T) / sizeof(F);  // NOLINT(bugprone-sizeof-expression)
    auto& powers = in_scratch<Powers<T>>(powers_).of;
    for (; first + kCount <= group_count_ && groups_[first + kCount - 1].recovers();
         first += kCount) {
      std::array<F, kCount> values;
      for (uint32_t i = 0; i < kCount; ++i) values[i] = y_squared(groups_[first + i].problems.x());
      powers[0] = std::bit_cast<T>(values);
      values = std::bit_cast<decltype(values)>(root_from(powers));
      for (uint32_t i = 0; i < kCount; ++i) groups_[first + i].root = values[i];
    }
    return first;
  }

  [[gnu::noinline]] void invert_denominators() {
    invert_together(Denominators{groups_}, group_count_, F::from({1}));
  }

  Multiplier<F, TableBits> multiplier_;
  cpu::Scratch<sizeof(Powers<Both<Both<F>>>)> powers_;
  Group<F> groups_[cpu::kPassRows / F::kLanes + 1];
  Posed posed_[cpu::kPassRows];
  U256 challenges_[cpu::kPassRows];
  uint32_t group_count_;
  uint32_t posed_count_;
};

template <class F, uint32_t TableBits>
void judge_pass(const cpu::Table& table, cpu::Pass& pass, size_t count, bool addresses) {
  const GeneratorTable view = {view_of(table).entries, TableBits};
  in_scratch<Judge<F, TableBits>>(pass.scratch).run(view, pass, count, addresses);
}

template <class F, uint32_t BestTableBits>
constexpr cpu::Engine engine_of(size_t fewest_rows) {
  constexpr uint32_t kBits = cpu::Table::usual(BestTableBits);
  return {F::kLanes, fewest_rows, kBits, judge_pass<F, kBits>};
}

}  // namespace k1b::inline K1B_TARGET
