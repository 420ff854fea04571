// The CPU's fields and integers, with their real instructions and with limbs at their types'
// bounds, against OpenSSL.
#include "cpu/inversion.h"
#include "tests/fields/probe.h"
#include "tests/support/conversions.h"

namespace k1b::test {
namespace {

Int two_to(int bits) { return Int(1) << bits; }
Int unsigned_value(uint64_t word) {
  return (Int(static_cast<int64_t>(word >> 1)) << 1) + static_cast<int64_t>(word & 1);
}
Int value_of(const Bits& bits) { return integer(std::bit_cast<U256>(bits)); }

// What the limbs of a probe's operands may hold.
struct Radix {
  int bits;
  int limbs;

  static Radix of(const FieldUnderTest& field) {
    return field.lanes == 1 ? Radix{64, 4} : field.lanes == 4 ? Radix{43, 6} : Radix{52, 5};
  }

  // Of a carried limb of 52 bits, those above them do not count.
  bool is_carried(int operand, int i) const { return bits == 52 && operand < 2 && i < 4; }

  uint64_t edge_limb(int operand, int i, Random& random) const {
    uint64_t most = bits == 43 ? uint64_t{4} << 43 : ~uint64_t{0};
    if (bits == 52 && !is_carried(operand, i))
      most = operand < 2 ? (uint64_t{1} << 50) - 1 : uint64_t{1000} << 52;
    const uint64_t any = random.word();
    const uint64_t near = random.word() >> random.pick({63, 54, 31});
    const uint64_t size =
        random.pick({uint64_t{0}, near, most, most, most - near, most / 2 + near, any % most});
    return bits == 43 && random.coin() ? 0 - size : size;
  }

  Int value(const Lane& lane, int operand) const {
    Int sum;
    for (int i = 0; i < limbs; ++i) {
      const uint64_t limb = lane.limb[operand][i];
      const Int whole = bits == 43 ? Int(static_cast<int64_t>(limb)) : unsigned_value(limb);
      sum = sum + ((is_carried(operand, i) ? whole % two_to(52) : whole) << bits * i);
    }
    return sum;
  }

  void set(Lane& lane, int operand, const Int& value) const {
    for (int i = 0; i < limbs; ++i)
      lane.limb[operand][i] = words<2>(value / two_to(bits * i) % two_to(bits)).pair(0);
  }
};

class Fields : public testing::TestWithParam<FieldUnderTest> {
 protected:
  void SetUp() override {
    if (!GetParam().is_runnable) GTEST_SKIP() << "this CPU lacks the instructions";
  }

  Lane edge_lane() {
    Lane lane = {};
    for (int i = 0; i < 4 * radix_.limbs; ++i)
      lane.limb[i % 4][i / 4] = radix_.edge_limb(i % 4, i / 4, random_);
    for (Bits& scalar : lane.scalar)
      scalar = std::bit_cast<Bits>(words(random_.edge_value() % n()));
    return lane;
  }

  // Lanes are run once there are enough for a vector.
  void expect(const Lane& lane) {
    waiting_.push_back(lane);
    if (waiting_.size() < GetParam().lanes) return;
    GetParam().probe(waiting_.data());
    for (const Lane& each : waiting_) expect_results(each);
    waiting_.clear();
  }

  void expect_results(const Lane& lane) const {
    const Int a = radix_.value(lane, 0);
    const Int b = radix_.value(lane, 1);
    const Int c = radix_.value(lane, 2) % p();
    const Int d = radix_.value(lane, 3);
    const Int truths[] = {
        c,     c + d,         c - d,         -c,           c * ((p() + 1) / 2), a * b,
        a * a, a * a - 2 * c, a * b - c * c, a * b - c * d};
    for (size_t i = 0; i < std::size(truths); ++i)
      ASSERT_EQ(value_of(lane.result[i]), truths[i] % p()) << i;
    ASSERT_EQ(value_of(lane.result[10]) * (c == 0 ? 1 : c) % p(), 1);
    ASSERT_EQ(lane.c_is_zero, c == 0) << c.hex();
    ASSERT_EQ(lane.c_is_odd, c.is_odd());
    if (GetParam().lanes == 1) return;
    ASSERT_EQ(value_of(lane.scalar_product),
              value_of(lane.scalar[0]) * value_of(lane.scalar[1]) % n());
    ASSERT_EQ(lane.scalars_are_equal, lane.scalar[0] == lane.scalar[1]);
  }

  const Radix radix_ = Radix::of(GetParam());
  Random random_{1};
  std::vector<Lane> waiting_;
};
INSTANTIATE_TEST_SUITE_P(On, Fields,
                         testing::Values(plain_field(), assembly_field(), avx2_field(),
                                         ifma_field()),
                         [](const auto& each) { return each.param.name; });

TEST_P(Fields, LimbsAtTheirBounds) {
  for (int i = 0; i < 4000 && !HasFailure(); ++i) expect(edge_lane());
}

// Products that are close to 0, as only a wrap at the last moment leaves them.
TEST_P(Fields, ProductsNextToAMultipleOfP) {
  for (int i = 0; i < 1000 && !HasFailure(); ++i) {
    Lane lane = edge_lane();
    const Int near = random_.bits(random_.pick({0, 33, 66, 130}));
    const Int wanted = (random_.coin() ? near : -near) + random_.pick<Int>({0, two_to(128)});
    radix_.set(lane, 1, wanted * inverse_mod(radix_.value(lane, 0) % p(), p()) % p());
    expect(lane);
  }
}

TEST_P(Fields, EveryBitCountsInAComparison) {
  for (int k = 0; k < 256 && !HasFailure(); ++k) {
    for (const Int& value : {two_to(k), p() - two_to(k), k % 2 == 0 ? p() : 0}) {
      Lane lane = edge_lane();
      radix_.set(lane, 2, value);
      lane.scalar[0] = std::bit_cast<Bits>(words(value == 0 ? 0 : two_to(k)));
      lane.scalar[1] = {};
      expect(lane);
    }
  }
}

TEST(WideWords, SumsDifferencesAndProducts) {
  Random random(2);
  for (int i = 0; i < 5000; ++i) {
    const Int a = random.edge_words(16);
    const Int b = i % 8 == 0 ? two_to(512) - 1 - a : random.edge_words(16);
    U512 wide = words<16>(a);
    const uint32_t carry = WideWords::add_to(wide, words<16>(b));
    ASSERT_EQ(integer(wide) + two_to(512) * carry, a + b);
    const Int x = random.edge_value();
    const Int y = i % 8 == 0 ? x : random.edge_value();
    U256 r = words(x);
    const uint32_t narrow_carry = WideWords::add_to(r, words(y));
    ASSERT_EQ(integer(r) + two_to(256) * narrow_carry, x + y);
    r = words(x);
    ASSERT_EQ(WideWords::subtract_from(r, words(y)), x < y ? ~0U : 0U);
    ASSERT_EQ(integer(r), (x - y) % two_to(256));
    ASSERT_EQ(integer(WideWords::product(words(x), words(y))), x * y);
    ASSERT_EQ(integer(WideWords::product(words(x), words(y).slice<0, 5>())), x * (y % two_to(160)));
    ASSERT_EQ(integer(Scalar<WideWords>::reduce(words<16>(a)).bits), a % n());
  }
}

TEST(WideWords, Inverses) {
  Random random(3);
  for (int i = 0; i < 5000; ++i) {
    const Int a = i < 256      ? two_to(i)
                  : i % 2 == 0 ? random.edge_scalar()
                               : random.edge_value() % n();
    ASSERT_EQ(integer(Inversion<group_order>(words(a)).finish()), inverse_mod(a, n()));
    ASSERT_EQ(integer(Inversion<field_prime>(words(a)).finish()), inverse_mod(a, p()));
  }
}

}  // namespace
}  // namespace k1b::test
