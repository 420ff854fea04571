// The real recoders, ladder, chain, sums and conclusions, on curves y^2 = x^3 + 7 so small that
// every key meets every scalar. There the exceptional cases are common.
#include <map>

#include "cpu/spread/sum.h"
#include "math/checks/conclusion.h"
#include "math/curve/ladder.h"
#include "tests/support/conversions.h"
#include "tests/support/eight.h"

namespace k1b::test {
namespace {

// The integers mod a small prime, of which Beta is a cube root of 1.
template <int Prime, int Beta>
struct Small {
  using Mask = bool;
  template <class T>
  using PerRow = T;
  using Stored = Small;
  static constexpr int kPrime = Prime;

  int value = 0;

  static Small from(const U256& bits) {
    if (bits == beta_power(1)) return {Beta};
    if (bits == beta_power(2)) return {Beta * Beta % Prime};
    return {static_cast<int>(bits.word[0] % Prime)};
  }
  template <std::same_as<Small> Same>
  static Small from(Same stored) {
    return stored;
  }
  Small stored() const { return *this; }
  static Small pick(const auto& digit, auto entry) { return entry(digit); }
  static void keep_in_step() {}

  bool operator==(const Small&) const = default;
  friend Small operator+(Small a, Small b) { return {(a.value + b.value) % Prime}; }
  friend Small operator-(Small a) { return {(Prime - a.value) % Prime}; }
  friend Small operator-(Small a, Small b) { return a + -b; }
  friend Small operator*(Small a, Small b) { return {a.value * b.value % Prime}; }
  friend Small square(Small a) { return a * a; }
  friend Small half(Small a) { return {(a.value + a.value % 2 * Prime) / 2}; }
  friend bool is_zero(Small a) { return a.value == 0; }
  friend bool is_odd(Small a) { return a.value % 2 == 1; }

  Small power(int exponent) const { return exponent == 0 ? Small{1} : *this * power(exponent - 1); }
  Small root_candidate() const { return power((Prime + 1) / 4); }
  friend Small inverse(Small a) { return a.power(Prime - 2); }
};

// A point is its logarithm, and 0 is infinity.
template <class F>
class SmallCurve : public testing::Test {
 protected:
  SmallCurve() {
    Affine<F> g = {};
    while (!is_on_curve(g.x, g.y, F{1})) g = {g.x + F{1}, y_squared(g.x + F{1}).root_candidate()};
    points_ = {{}, g};
    do {
      const Affine<F> last = points_.back();
      const F slope = last.x == g.x ? F{3} * square(g.x) * inverse(g.y + g.y)
                                    : (last.y - g.y) * inverse(last.x - g.x);
      const F x = square(slope) - g.x - last.x;
      points_.push_back({x, slope * (g.x - x) - g.y});
    } while (points_.size() == 3 || points_.back().x != g.x);
    const int turn = log_of(Jacobian<F>::from({g.x * F::from(beta_power(1)), g.y}));

    // Each scalar's shortest a + b*w. The real split gives that back for a + b*lambda mod n.
    std::map<int, std::tuple<int, int, int>> shortest;
    for (int i = 0; i < 41 * 41; ++i) {
      const int a = i / 41 - 20;
      const int b = i % 41 - 20;
      const std::tuple found = {a * a - a * b + b * b, a, b};
      auto& best =
          shortest.try_emplace(((a + b * turn) % order() + order()) % order(), found).first->second;
      best = std::min(best, found);
    }
    for (const auto& [k, best] : shortest)
      scalars_.push_back(
          {words((std::get<1>(best) + std::get<2>(best) * vectors::lambda()) % n())});
  }

  int order() const { return static_cast<int>(points_.size()); }
  const Affine<F>& at(int log) const { return points_.at(static_cast<size_t>(log % order())); }

  // -1 for what is not a point.
  int log_of(const Jacobian<F>& a) const {
    for (int log = 1; log < order() && !is_infinity(a); ++log) {
      if (a.x == at(log).x * square(a.z) && a.y == at(log).y * square(a.z) * a.z) return log;
    }
    return is_infinity(a) ? 0 : -1;
  }

  Scaled<F> by_ladder(F x, int k) const {
    Digits digits;
    recode(scalars_.at(static_cast<size_t>(k)), digits);
    Multiples<F> table;
    table.z = tabulate(Scaled<F>::key(x), table);
    return {ladder(F(), digits, 0, kDigitCount, table)};
  }

  Projective<F> projective(int log, F z) const {
    return log == 0 ? Projective<F>{{0}, z, {0}} : Projective<F>{at(log).x * z, at(log).y * z, z};
  }

  // Infinity must not have become (0 : 0 : 0), which would spoil every later sum.
  int log_of(const Projective<F>& a) const {
    return is_zero(a.z) && (is_zero(a.y) || !is_zero(a.x)) ? -1 : log_of(a.jacobian());
  }
  int log_of(const Eight<F>& a) const {
    return log_of(Projective<F>{a.lane[0], a.lane[1], a.lane[2]});
  }

  struct Row {
    Problem problem;
    F x, target;

    F field(auto get) const { return &get(problem) == &problem.x ? x : target; }
    bool where(auto test) const { return test(problem); }
  };

  static Outcome outcome_of(State state, const Problems<Row>& problem,
                            const Fractions<F>& fractions) {
    if (state == State::kFractions)
      return judge(problem, fractions, inverse(fractions.denominator));
    if (state == State::kAccepted) return Outcome::kValid;
    return state == State::kRejected ? Outcome::kInvalid : Outcome::kDamaged;
  }

  // Both conclusions, for every target and goal. The sum is 0 if there is no key.
  bool concludes(Problems<Row> problem, const Scaled<F>& a, const Jacobian<F>& b, int sum) const {
    const F y = with_parity(problem, y_squared(problem.x()).root_candidate());
    Fractions<F> fractions = {};
    Affine<F> key = {};
    problem.rows.problem.goal = Goal::kOutput;
    const State recovered = conclude_with_root(problem, y, a, b, fractions);
    bool right = recovered == (sum == 0 ? State::kRejected : State::kFractions);
    if (sum != 0) {
      right = right && recover(fractions, inverse(fractions.denominator), key) == Outcome::kValid &&
              key.x == at(sum).x && key.y == at(sum).y;
    }
    for (const Goal goal : {Goal::kXModN, Goal::kXAndEven, Goal::kXAndOdd}) {
      for (int target = 0; target < F::kPrime; ++target) {
        problem.rows.problem.goal = goal;
        problem.rows.target = {target};
        const bool is_valid =
            sum != 0 && at(sum).x == F{target} &&
            (goal == Goal::kXModN || is_odd(at(sum).y) == (goal == Goal::kXAndOdd));
        const Outcome truth = is_valid ? Outcome::kValid : Outcome::kInvalid;
        const State with_root = conclude_with_root(problem, y, a, b, fractions);
        right = right && outcome_of(with_root, problem, fractions) == truth;
        const State without = solve_for_y(problem, a, b, fractions);
        right =
            right && (without == State::kPosed || outcome_of(without, problem, fractions) == truth);
      }
    }
    return right;
  }

  std::vector<Affine<F>> points_;
  std::vector<Scalar<WideWords>> scalars_;
};

// Their groups have 31 and 199 points.
using Smallest = Small<43, 6>;
using Primes = testing::Types<Smallest, Small<211, 14>>;
TYPED_TEST_SUITE(SmallCurve, Primes, );

TYPED_TEST(SmallCurve, TheLadderMultipliesEveryKeyByEveryScalar) {
  EXPECT_EQ(this->order(), TypeParam::kPrime == 43 ? 31 : 199);
  for (int key = 1; key < this->order(); ++key) {
    for (int k = 0; k < this->order(); ++k) {
      const auto [x, y] = this->at(key);
      ASSERT_EQ(this->log_of(this->by_ladder(x, k).unscale(y)), key * k % this->order())
          << key << ' ' << k;
    }
  }
}

TYPED_TEST(SmallCurve, SoDoTheChainAndTheLanesSums) {
  using Vector = Eight<TypeParam>;
  for (int key = 1; key < this->order(); ++key) {
    const auto [x, y] = this->at(key);
    TypeParam first[8];
    Link::write_first(x, TypeParam{1 + key % 40}, first);
    Links<typename Vector::Carries> links;
    Chain(links, Vector{std::to_array(first)}).run_while([] { return true; });
    ASSERT_EQ(links.of[kDoublings].lane[Link::kRoot], root_candidate(y_squared(x)));
    for (int k = 0; k < this->order(); ++k) {
      const Split halves = split(this->scalars_.at(static_cast<size_t>(k)));
      Terms terms;
      TermWriter(halves, terms).finish();
      LaneSums<Vector> sums;
      sums.start(terms, links.of, Vector::of([y = y](size_t /*i*/) { return y; }));
      ASSERT_EQ(this->log_of(sums.total()), key * k % this->order()) << key << ' ' << k;
    }
  }
}

TYPED_TEST(SmallCurve, TheCompleteFormulasAddEveryTwoPoints) {
  using Vector = Eight<TypeParam>;
  const auto first_lane = [](const Projective<Vector>& a) {
    return Vector{{a.x.lane[0], a.y.lane[0], a.z.lane[0]}};
  };
  for (int i = 0; i < this->order(); ++i) {
    for (int j = 0; j < this->order(); ++j) {
      const Projective<TypeParam> a = this->projective(i, {1 + j % 40});
      const Projective<TypeParam> b = this->projective(j, {1 + i % 40});
      const int truth = (i + j) % this->order();
      Projective<Vector> sum = {{{a.x}}, {{a.y}}, {{a.z}}};
      Projective<Vector> mixed = sum;
      add_to(sum, {{{b.x}}, {{b.y}}, {{b.z}}});
      add_to(mixed, j != 0 ? 1 : 0, {{{this->at(j).x}}, {{this->at(j).y}}});
      ASSERT_EQ(this->log_of(first_lane(sum)), truth) << i << ' ' << j;
      ASSERT_EQ(this->log_of(first_lane(mixed)), truth) << i << ' ' << j;
      ASSERT_EQ(this->log_of(add_across<Vector>(Vector{{a.x, a.y, a.z}}, Vector{{b.x, b.y, b.z}})),
                truth);
    }
  }
}

using SmallestCurve = SmallCurve<Smallest>;

// Every x, on the curve or not, with each parity and each pair of scalars.
TEST_F(SmallestCurve, EveryProblemHasItsVerdict) {
  for (int i = 0; i < 2 * Smallest::kPrime; ++i) {
    Problems<Row> problem = {{{}, {i / 2}, {}}};
    problem.rows.problem.parity = i % 2 == 0 ? 0 : 1;
    problem.rows.problem.target.word[7] = 1;  // Too large to have a second x.
    const Smallest y = with_parity(problem, y_squared(problem.x()).root_candidate());
    const int key = log_of(Jacobian<Smallest>::from({problem.x(), y}));
    for (int k = 0; k < order(); ++k) {
      const Scaled<Smallest> a = by_ladder(problem.x(), k);
      for (int j = 0; j < order(); ++j) {
        const Jacobian<Smallest> b = projective(j, {1 + (i + k) % 40}).jacobian();
        ASSERT_TRUE(concludes(problem, a, b, key < 0 ? 0 : (k * key + j) % order()))
            << i << ' ' << k << ' ' << j;
      }
    }
  }
}

TEST_F(SmallestCurve, AWrongInverseIsNoVerdict) {
  Problems<Row> problem = {{{}, at(1).x, {}}};
  problem.rows.problem.goal = Goal::kXModN;
  const Fractions<Smallest> fractions = {at(1).y, {}, {1}};
  EXPECT_NE(judge(problem, fractions, Smallest{1}), Outcome::kDamaged);
  EXPECT_EQ(judge(problem, fractions, -Smallest{1}), Outcome::kDamaged);
}

// Only damage gives so large a split, and such a term would be read from beyond the chain.
TEST(Terms, NoneHasAPowerPastTheLast) {
  const Split large = {words<5>((Int(1) << 140) + 1), {}};
  Terms terms;
  TermWriter(large, terms).finish();
  EXPECT_EQ(terms.count[0] + terms.count[1], 1U);
}

}  // namespace
}  // namespace k1b::test
