// Points, digits, tables and multiples, against OpenSSL.
#include <set>

#include "cuda/kernels/generator_table.h"
#include "cuda/kernels/job.h"
#include "programs/generator/constructed.h"
#include "tests/support/conversions.h"
#include "tests/support/hooks.h"

namespace k1b::test {
namespace {

using vectors::lambda;

Int value_of(Eisenstein e) { return e.a + e.b * lambda(); }

Int value_of(Digit digit) {
  if (digit.is_zero()) return 0;
  const auto place = static_cast<int>(digit.place());
  const Int turned = value_of(tabulated_multiple(place / 4)) * power_mod(lambda(), place % 4, n());
  return digit.is_negative() ? -turned : turned;
}

Digits digits_of(const Int& k) {
  Digits digits{};
  recode(GpuScalar{words(k)}, digits);
  return digits;
}

TEST(Points, EveryCaseOfAddition) {
  Random random(1);
  for (int i = 0; i < 40; ++i) {
    const Point a = random.edge_point();
    const Point other = random.point_from(random.bits(256));
    for (const Point& b : {other, a, -a, lambda() * a, -(lambda() * a), Point{}}) {
      ASSERT_EQ(point(jacobian(a, random) + jacobian(b, random)), a + b);
      ASSERT_EQ(point(jacobian(b, random) + jacobian(a, random)), a + b);
      ASSERT_EQ(point(jacobian(b, random) + jacobian(b, random)), b + b);
      ASSERT_EQ(point(twice(jacobian(b, random))), b + b);
    }
    ASSERT_EQ(point(add_distinct(jacobian(a, random), affine(other))), a + other);
    ASSERT_TRUE(is_infinity(add_distinct(jacobian(a, random), affine(a))));
    ASSERT_EQ(point(Jacobian<Field>::from(field(to_entry(jacobian(a, random))))), a);
  }
}

TEST(Digits, BetaMatchesLambda) {
  for (const int turns : {1, 2}) {
    EXPECT_EQ(power_mod(lambda(), turns, n()) * g(),
              (Point{integer(beta_power(turns)) * g().x % p(), g().y}));
  }
}

TEST(Digits, EachResidueHasItsDigit) {
  constexpr DigitTable kTable = DigitTable::build();
  for (int residue = 0; residue < 64; ++residue) {
    const DigitTable::Entry& entry = kTable.of[residue / 8][residue % 8];
    const auto [a, b] = entry.value;
    EXPECT_EQ((a & 7) * 8 + (b & 7), residue);
    EXPECT_LE(a * a - a * b + b * b, 19);
    EXPECT_EQ(value_of(entry.digit) % n(), value_of(entry.value) % n());
  }
}

TEST(Digits, AddUpToTheScalar) {
  Random random(2);
  std::array<Int, 256> values;
  std::set<uint8_t> seen;
  for (int i = 0; i < 5000; ++i) {
    const Int k = i == 0 ? Int(0) : i % 4 == 0 ? random.scalar() : random.edge_scalar();
    const Digits digits = digits_of(k);
    Int sum;
    for (int place = kDigitCount - 1; place >= 0; --place) {
      const Digit digit = digits.at[place];
      if (seen.insert(digit.code).second) values.at(digit.code) = value_of(digit);
      sum = sum * 8 + values.at(digit.code);
    }
    ASSERT_EQ(sum % n(), k);
  }
  EXPECT_EQ(seen.size(), 64U);
}

// docs/mathematics.md bounds the top digit by this: no point of norm 16 is within reach.
TEST(Digits, TheSplitStaysClearOfTheAmbiguousTopDigits) {
  Random random(3);
  const auto scaled = [](const Uint<5>& w) {
    return static_cast<int32_t>(w.word[4]) * 4.0 + w.word[3] / 0x1p30;
  };
  for (int i = 0; i < 5000; ++i) {
    const Split halves =
        split(GpuScalar{words(random.coin() ? random.scalar() : random.edge_scalar())});
    for (const auto& [a4, b4] : {std::pair{4, 0}, {0, 4}, {4, 4}, {-4, 0}, {0, -4}, {-4, -4}}) {
      const double a = scaled(halves.a) - a4;
      const double b = scaled(halves.b) - b4;
      ASSERT_GT(a * a - a * b + b * b, 1.0);
    }
  }
}

TEST(Multiples, EveryEntryAndTurn) {
  Random random(4);
  for (int i = 0; i < 12; ++i) {
    const Point a = random.edge_point();
    Multiples<U256> table{};
    Field z = {};
    if (i % 2 == 0) {
      z = tabulate(affine(a), table);
    } else {
      exactly(
          z,
          [&]<class Mode>(const Mode& mode) {
            return tabulate(Affine<Residue<Mode>>{in(mode, element(a.x)), in(mode, element(a.y))},
                            table);
          },
          false);
    }
    for (int entry = 0; entry < 3 * kMultipleCount; ++entry) {
      const Digit digit = Digit::of(entry / 3, entry % 3, 0);
      ASSERT_EQ(point({table.at(z, digit).x, table.at(z, digit).y, z}), value_of(digit) * a)
          << entry;
    }
  }
}

// Other implementations meet P + P and P - P with these scalars and keys. This ladder cannot.
TEST(Ladder, WholeAndInParts) {
  Random random(5);
  for (int i = 0; i < 200; ++i) {
    const Point a = random.edge_point();
    const Int k = i < 20 ? Int(i) : random.edge_scalar();
    Job job = {};
    job.digits = digits_of(k);
    job.multiples.z = tabulate(affine(a), job.multiples).bits;
    ASSERT_EQ(point(ladder(Field(), job.digits, 0, kDigitCount, job.multiples)), k * a);
    const int cut = random.between(1, kDigitCount - 1);
    job.multiply_key(0, 0, cut);
    job.multiply_key(1, cut, kDigitCount);
    ASSERT_EQ(point(job.key_part[0].point + job.key_part[1].point), k * a);
    job.key_part[0] = job.key_part[1] = {};
    job.multiply_key(0, 0, cut, Pair(0, true));
    job.multiply_key(1, cut, kDigitCount, Pair(0, true));
    ASSERT_EQ(point(job.key_part[0].point + job.key_part[1].point), k * a);
  }
}

// What the hasty pass computed is spoiled, as by a real loss, and must leave no trace.
TEST(Ladder, AfterALossOnlyTheExactPassCounts) {
  Random random(10);
  const Int k = random.scalar();
  const Strike spoil = [](uint8_t* value, size_t /*size*/) { ++value[12]; };
  for (const bool force_loss : {false, true}) {
    Job job = {};
    job.problem.x = generator().x;
    job.digits = digits_of(k);
    job.tabulate_key();
    job.force_loss = force_loss ? 1 : 0;
    hooks = {.strike_at = 500, .strike = &spoil};
    job.multiply_key(0, 0, kDigitCount);
    hooks = {};
    EXPECT_EQ(job.detours.redone, job.force_loss);
    EXPECT_EQ(point(job.key_part[0].unscale(field(generator().y))) == k * g(), force_loss);
  }
}

TEST(Multiples, AKeyThatLosesACarryIsRedone) {
  Random random(6);
  Job job = {};
  Point key;
  for (int i = 0; i < 100 && job.detours.redone == 0; ++i) {
    key = random.edge_point();
    job.problem.x = words(key.x);
    job.tabulate_key();
  }
  ASSERT_TRUE(job.detours.redone);
  const Digit digit = Digit::of(kMultipleCount - 1, 0, 0);
  EXPECT_EQ(point({job.multiples.at(Field(), digit).x, job.multiples.at(Field(), digit).y,
                   field(job.multiples.z) * element(key.y)}),
            value_of(digit) * key);
}

// A table of any width, of which only the entries that are used get computed.
class LazyTable {
 public:
  explicit LazyTable(uint32_t bits) : view_{nullptr, bits} {
    memory_.reset(static_cast<Affine<U256>*>(std::calloc(view_.size(), sizeof(Affine<U256>))));
    view_.entries = memory_.get();
    for (uint32_t window = 0; window < view_.windows(); ++window) fill_first(view_, window);
  }

  const GeneratorTable& for_scalar(const Int& k) const {
    Int rest = std::min(k, n() - k);
    const Int radix = Int(1) << static_cast<int>(view_.bits);
    for (uint32_t window = 0; rest != 0; ++window) {
      const Int digit = rest % radix > radix / 2 ? rest % radix - radix : rest % radix;
      const uint32_t size = words(std::max(digit, -digit)).word[0];
      if (size != 0) fill_other(view_, window * view_.window_size() + size - 1);
      rest = (rest - digit) / radix;
    }
    return view_;
  }

 private:
  GeneratorTable view_;
  std::unique_ptr<Affine<U256>, void (*)(void*)> memory_{nullptr, std::free};
};

TEST(Generator, EveryWidthOfWindow) {
  Random random(7);
  for (const uint32_t bits : {4U, 6U, 8U, 10U, 11U, 12U, 13U, 14U, 16U, 18U, 20U}) {
    const LazyTable table(bits);
    // Every digit at its largest, and one past that, where each carries.
    Int halves;
    for (int bit = static_cast<int>(bits) - 1; bit < 254; bit += static_cast<int>(bits))
      halves = halves + (Int(1) << bit);
    std::vector<Int> scalars = {0, 1, n() - 1, n() / 2, n() / 2 + 1, halves, halves + 1};
    for (int i = 0; i < 30; ++i) scalars.push_back(random.edge_scalar());
    for (const Int& k : scalars) {
      Job job = {};
      job.problem.b = words(k);
      job.multiply_generator(table.for_scalar(k));
      ASSERT_EQ(point(job.generator_part), k * g()) << bits << "-bit windows";
      ASSERT_EQ(
          point(times_generator(Field(), WindowDigits(GpuScalar{words(k)}), table.for_scalar(k))),
          k * g());
    }
  }
}

// No scalar is known that does this with the true table, so the entry is planted.
TEST(Generator, ALostCarryIsRedone) {
  Random random(8);
  const LazyTable lazy(4);
  const GeneratorTable& table = lazy.for_scalar(17);
  Job job = {};
  job.problem.b = {17};
  const auto entry = [](const Point& a) { return Affine<U256>{words(a.x), words(a.y)}; };
  Point planted;
  for (int i = 0; i < 100 && job.detours.redone == 0; ++i) {
    planted = random.point_from(random.edge_value());
    table.at(0, 1) = entry(random.point_from(random.edge_words()));
    table.at(1, 1) = entry(planted);
    job.multiply_generator(table);
  }
  ASSERT_TRUE(job.detours.redone);
  EXPECT_EQ(point(job.generator_part),
            point(Jacobian<Field>::from(field(table.at(0, 1)))) + planted);
}

TEST(SharedInversion, SkipsJobsThatAreRejectedOrDoNotDivide) {
  Random random(9);
  for (uint32_t rejected = 0; rejected < 64; ++rejected) {
    std::vector<Job> jobs(6);
    std::vector<Int> values;
    for (size_t i = 0; i < jobs.size(); ++i) {
      const bool pending = (rejected >> i & 1) == 0;
      const bool is_schnorr = !pending && random.coin();
      jobs[i].state = pending || is_schnorr ? State::kPosed : State::kRejected;
      jobs[i].problem.goal = is_schnorr ? Goal::kXAndEven : Goal::kXModN;
      jobs[i].problem.divisor = words(values.emplace_back(pending ? random.edge_scalar() : Int(0)));
    }
    Divisors{jobs.data()}.invert(6);
    for (size_t i = 0; i < jobs.size(); ++i) {
      ASSERT_EQ(integer(jobs[i].inverse_divisor.bits), vectors::inverse_mod(values[i], n()));
    }
  }
}

}  // namespace
}  // namespace k1b::test
