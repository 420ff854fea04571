// Integers, the field and scalars, against OpenSSL.
#include "math/integers/scalar.h"
#include "tests/support/conversions.h"

namespace k1b::test {
namespace {

constexpr int kTrials = 10'000;

Int two_to(int bits) { return Int(1) << bits; }

TEST(Integers, AddSubtractCompareAndShift) {
  Random random(1);
  for (int i = 0; i < kTrials; ++i) {
    const Int a = random.edge_value();
    const Int b = i % 8 == 0 ? a : random.edge_value();
    U256 r = words(a);
    const uint32_t carry = add_to(r, words(b));
    ASSERT_EQ(integer(r) + two_to(256) * carry, a + b);
    r = words(a);
    ASSERT_EQ(subtract_from(r, words(b)), a < b ? ~0U : 0U);
    ASSERT_EQ(integer(r), (a - b) % two_to(256));
    ASSERT_EQ(words(a) < words(b), a < b);
    ASSERT_EQ(words(a) == words(b), a == b);
    const int bits = random.between(1, 31);
    ASSERT_EQ(integer(shift_right(words(a), static_cast<uint32_t>(bits))), a / two_to(bits));
    ASSERT_EQ(Int::from_bytes(std::bit_cast<std::array<uint8_t, 32>>(Bytes32::from(words(a)))), a);
    ASSERT_EQ(integer(Bytes32::from(words(a)).value()), a);
  }
}

TEST(Integers, ProductsAndSquares) {
  Random random(2);
  for (int i = 0; i < kTrials; ++i) {
    const Int a = random.edge_value();
    const Int b = random.edge_value();
    ASSERT_EQ(integer(wide_product(words(a), words(b))), a * b);
    ASSERT_EQ(integer(wide_product(words(a), words(b).slice<0, 5>())), a * (b % two_to(160)));
    ASSERT_EQ(integer(wide_square(words(a))), a * a);
  }
}

// A wide value that folds to within a little of a multiple of 2^256, where the last carries are.
Int near_a_fold(Random& random, const Int& modulus) {
  const Int high = random.edge_value();
  const Int near = random.bits(random.pick({0, 2, 33, 66, 130}));
  const Int wanted = random.coin() ? near : -near;
  return (high << 256) + (wanted - high * (two_to(256) - modulus)) % two_to(256);
}

TEST(Field, ConstantsAreTheCurves) {
  EXPECT_EQ(integer(field_prime()), p());
  EXPECT_EQ(integer(group_order()), n());
  EXPECT_EQ((Point{integer(generator().x), integer(generator().y)}), g());
}

TEST(Field, ExactOperations) {
  Random random(3);
  for (int i = 0; i < kTrials; ++i) {
    const Int a = random.edge_value();
    const Int b = i % 8 == 0 ? a % p() : random.edge_value();
    const Field x = element(a);
    const Field y = element(b);
    ASSERT_EQ(residue(x + y), (a + b) % p());
    ASSERT_EQ(residue(x - y), (a - b) % p());
    ASSERT_EQ(residue(-x), -a % p());
    ASSERT_EQ(residue(half(x)) * 2 % p(), a % p());
    ASSERT_EQ(residue(x * y), a * b % p());
    ASSERT_EQ(residue(square(x)), a * a % p());
    ASSERT_EQ(integer(canonical(x)), a % p());
    ASSERT_EQ(is_zero(x), a % p() == 0);
    ASSERT_EQ(is_odd(x), (a % p()).is_odd());
    ASSERT_EQ(x == y, a % p() == b % p());
  }
}

TEST(Field, ReductionOfAny512Bits) {
  Random random(4);
  for (int i = 0; i < kTrials; ++i) {
    const Int wide = random.coin() ? random.edge_words(16) : near_a_fold(random, p());
    ASSERT_EQ(residue(reduce(Exact{}, words<16>(wide))), wide % p());
  }
}

TEST(Field, EachSecondFoldIsReached) {
  const Field top = element(two_to(256) - 1);
  EXPECT_EQ(residue(top + top), (two_to(257) - 2) % p());
  EXPECT_EQ(residue(field(0) - top), (1 - two_to(256)) % p());
  for (const Int& a : {p() - 1, two_to(255) - 1, two_to(256) - 1}) {
    EXPECT_EQ(residue(square(element(a))), a * a % p());
    EXPECT_EQ(residue(element(a) * element(a)), a * a % p());
  }
}

// The whole contract of hasty arithmetic: the result is right, or a loss is counted.
TEST(Field, HastyOperationsAreRightOrSaySo) {
  Random random(5);
  std::array<int, 9> lost{};
  for (int i = 0; i < kTrials; ++i) {
    const std::array<Int, 4> v = {random.edge_value(), random.edge_value(), random.edge_value(),
                                  random.edge_value()};
    size_t operation = 0;
    const auto expect = [&](const Int& expected, auto compute) {
      Losses losses;
      const auto x = [&](size_t j) { return in(Hasty(&losses), element(v.at(j))); };
      const bool right = residue(compute(x)) == expected % p();
      ASSERT_NE(right, losses.any()) << "operation " << operation << ", trial " << i;
      lost.at(operation++) += right ? 0 : 1;
    };
    expect(v[0] + v[1], [](auto x) { return x(0) + x(1); });
    expect(v[0] - v[1], [](auto x) { return x(0) - x(1); });
    expect(v[0] * ((p() + 1) / 2), [](auto x) { return half(x(0)); });
    expect(Int(0) - v[0], [](auto x) { return -x(0); });
    expect(v[0] * v[0] - v[1] - v[1], [](auto x) { return square_minus_twice(x(0), x(1)); });
    expect(v[0] * v[1], [](auto x) { return x(0) * x(1); });
    expect(v[0] * v[0], [](auto x) { return square(x(0)); });
    expect(v[0] * v[1] - v[2] * v[3],
           [](auto x) { return product_minus_product(x(0), x(1), x(2), x(3)); });
    expect(v[0] * v[1] - v[2] * v[2],
           [](auto x) { return product_minus_square(x(0), x(1), x(2)); });
  }
  for (const int count : lost) EXPECT_GT(count, 0);
}

TEST(Field, ExactlyRepeatsWhatLostACarryOrABorrow) {
  const Field top = element(two_to(256) - 1);
  Field result = {};
  EXPECT_TRUE(exactly(
      result, [&](const auto& mode) { return in(mode, top) + in(mode, top); }, false));
  EXPECT_EQ(residue(result), (two_to(257) - 2) % p());
  EXPECT_TRUE(exactly(
      result, [&](const auto& mode) { return -in(mode, top); }, false));
  EXPECT_EQ(residue(result), (1 - two_to(256)) % p());
  EXPECT_FALSE(exactly(
      result, [&](const auto& mode) { return square(in(mode, field(3))); }, false));
  EXPECT_EQ(residue(result), 9);
}

TEST(Field, ARunOfSquaresThatLosesACarryIsRedone) {
  Random random(9);
  int lossy = 0;
  for (int i = 0; i < kTrials; ++i) {
    const Int a = random.edge_value();
    Losses losses;
    square(in(Hasty(&losses), element(a)));
    lossy += losses.any() ? 1 : 0;
    ASSERT_EQ(residue(square_times(element(a), 2)), power_mod(a, 4, p()));
  }
  EXPECT_GT(lossy, 0);
}

TEST(Field, SquareRoots) {
  Random random(6);
  for (int i = 0; i < 200; ++i) {
    const Int a = random.edge_value();
    ASSERT_EQ(residue(root_candidate(element(a))), power_mod(a, (p() + 1) / 4, p()));
  }
}

TEST(Scalars, Operations) {
  Random random(7);
  for (int i = 0; i < kTrials / 2; ++i) {
    const Int a = random.coin() ? random.edge_value() : random.edge_scalar();
    const Int b = random.edge_scalar();
    const GpuScalar x = GpuScalar::reduce(words(a));
    ASSERT_EQ(integer(x.bits), a % n());
    ASSERT_EQ(integer((-x).bits), -a % n());
    ASSERT_EQ(integer((x * GpuScalar{words(b)}).bits), a * b % n());
    ASSERT_EQ(is_high(x.bits), a % n() > n() / 2);
  }
}

TEST(Scalars, ReductionOfAny512Bits) {
  Random random(8);
  for (int i = 0; i < kTrials; ++i) {
    // A small residue lies just above a multiple of n, and so needs the last fold.
    const Int small = random.edge_value() * n() + random.bits(random.pick({2, 129, 131, 134}));
    const Int wide = random.pick<Int>({random.edge_words(16), near_a_fold(random, n()), small});
    ASSERT_EQ(integer(GpuScalar::reduce(words<16>(wide)).bits), wide % n());
  }
}

TEST(Inverse, BothModuli) {
  Random random(9);
  const Int slow =
      Int::from_hex("2991c55cba823fbfb4fefb7b8149e060b32e64b2d9151341d9d642c1d6a0e537");
  std::vector<Int> values = {0, 1, 2, n() - 1, n(), p() - 1, p(), slow};
  for (int bit = 0; bit < 256; ++bit)
    values.insert(values.end(), {two_to(bit), two_to(bit) - 1, n() - two_to(bit)});
  for (int i = 0; i < 2000; ++i)
    values.push_back(random.coin() ? random.edge_value() : random.bits(256));
  for (const Int& a : values) {
    ASSERT_EQ(integer(inverse(element(a)).bits), vectors::inverse_mod(a, p()));
    ASSERT_EQ(integer(inverse(GpuScalar::reduce(words(a))).bits), vectors::inverse_mod(a, n()));
  }
}

}  // namespace
}  // namespace k1b::test
