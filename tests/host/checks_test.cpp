// The hashes, the range checks and the two conclusions, and the constructed rows themselves.
#include <openssl/evp.h>

#include "cuda/kernels/job.h"
#include "math/hash/keccak.h"
#include "programs/generator/constructed.h"
#include "programs/generator/hashes.h"
#include "tests/support/conversions.h"

namespace k1b::test {
namespace {

using vectors::Bytes;

Bytes32 bytes(const Int& a) { return Bytes32::from(words(a)); }

TEST(Hashes, TheReferenceKeccakIsSha3WithAnotherSuffix) {
  Random random(1);
  for (size_t size = 0; size < 300; ++size) {
    Bytes message(size);
    random.fill(message);
    vectors::Hash expected;
    ASSERT_EQ(EVP_Digest(message.data(), size, expected.data(), nullptr, EVP_sha3_256(), nullptr),
              1);
    ASSERT_EQ(vectors::keccak(message, 0x06), expected);
  }
}

TEST(Hashes, Address) {
  const auto address = [](const Int& x, const Int& y) {
    return client::to_hex(
        std::bit_cast<std::array<uint8_t, 20>>(ethereum_address(bytes(x), bytes(y))));
  };
  EXPECT_EQ(address(g().x, g().y), "7e5f4552091a69125d5dfcb7b8c2659029395bdf");  // Secret key 1.
  Random random(2);
  for (int i = 0; i < 100; ++i) {
    std::array<uint8_t, 64> key{};
    random.fill(key);
    EXPECT_EQ(address(Int::from_bytes(std::span(key).first(32)),
                      Int::from_bytes(std::span(key).last(32))),
              client::to_hex(vectors::keccak(key)).substr(24));
  }
}

TEST(Hashes, ChallengeAtEveryLength) {
  Random random(3);
  for (uint32_t size = 0; size < 300; ++size) {
    vectors::Hash r;
    vectors::Hash key;
    Bytes message(size);
    for (const auto part : std::array<std::span<uint8_t>, 3>{r, key, message}) random.fill(part);
    ASSERT_EQ(integer(challenge_hash(std::bit_cast<Bytes32>(r), std::bit_cast<Bytes32>(key),
                                     message.data(), size)),
              Int::from_bytes(vectors::challenge(r, key, message)));
  }
}

// Several of these bounds have no witness through the C API, short of a discrete logarithm.
template <class Row>
void expect_range(Row row, Bytes32 Row::*part, const Int& low, const Int& limit) {
  for (const Int& value : {Int(0), Int(1), limit - 1, limit, limit + 1, (Int(1) << 256) - 1}) {
    row.*part = bytes(value);
    Problem problem = {};
    EXPECT_EQ(pose<Field>(row, nullptr, problem), value >= low && value < limit) << value.hex();
  }
}

TEST(Ranges, EachFieldOfEachCheck) {
  const Bytes32 one = bytes(1);
  const EcdsaRow ecdsa = {{}, 33, 2, one, one, one, one, {}};
  expect_range(ecdsa, &EcdsaRow::r, 1, n());
  expect_range(ecdsa, &EcdsaRow::s, 1, n());
  EcdsaRow low_s_only = ecdsa;
  low_s_only.header.reject_high_s = true;
  expect_range(low_s_only, &EcdsaRow::s, 1, n() / 2 + 1);
  expect_range(ecdsa, &EcdsaRow::x, 0, p());
  expect_range(RecoverRow{{}, 1, one, one, one}, &RecoverRow::r, 1, n());
  expect_range(RecoverRow{{}, 2, one, one, one}, &RecoverRow::r, 1, p() - n());
  expect_range(RecoverRow{{}, 3, one, one, one}, &RecoverRow::s, 1, n());
  const SchnorrRow schnorr = {{}, 0, 0, one, one, one, {}};
  expect_range(schnorr, &SchnorrRow::key, 0, p());
  expect_range(schnorr, &SchnorrRow::r, 0, p());
  expect_range(schnorr, &SchnorrRow::s, 0, n());
  const TweakRow tweak = {{}, 1, one, one, one};
  expect_range(tweak, &TweakRow::internal_key, 0, p());
  expect_range(tweak, &TweakRow::tweak, 0, n());
  expect_range(tweak, &TweakRow::output_key, 0, p());
}

// A key of another length is refused whatever an earlier row left in its place.
TEST(Ranges, KeyLength) {
  EcdsaRow row = {{}, 65, 4, bytes(1), bytes(1), bytes(1), bytes(g().x), bytes(g().y)};
  for (const uint32_t size : {65U, 64U, 66U, 0U}) {
    row.key_size = size;
    Problem problem = {};
    EXPECT_EQ(pose<Field>(row, nullptr, problem), size == 65);
  }
}

// a*P as the ladder leaves it: with P's y missing from z.
Scaled<Field> without_y(const Point& product, const Point& key, Random& random) {
  Jacobian<Field> a = jacobian(product, random);
  a.z = a.z * inverse(element(key.y));
  return {a};
}

bool settle(const Problem& problem, State state, const Fractions<Field>& fractions) {
  EXPECT_NE(state, State::kDamaged);
  if (state != State::kFractions) return state == State::kAccepted;
  EXPECT_FALSE(is_zero(fractions.denominator));
  return judge(Problems<OneRow>{{problem}}, fractions, inverse(fractions.denominator)) ==
         Outcome::kValid;
}

// Both ways to conclude, on sums that Schnorr's hash would never let a row choose.
TEST(Conclusions, AgreeWithTheSumInEveryCase) {
  Random random(4);
  for (int i = 0; i < 600; ++i) {
    const Point key = random.edge_point();
    const Point a = i % 7 == 0 ? Point{} : random.point_from(random.bits(256));
    const Point other = random.point_from(random.bits(256));
    const auto b =
        random.pick<Point>({other, other, a, -a, {}, random.point_from(random.edge_value()) + -a});
    const Point sum = a + b;
    const Goal goal = random.pick({Goal::kXModN, Goal::kXAndEven, Goal::kXAndOdd});
    const Int modulus = goal == Goal::kXModN ? n() : p();
    const Int target =
        random.pick<Int>({sum.x, sum.x, sum.x, (a + -b).x, other.x, sum.x + p() - n()}) % modulus;
    const Problem problem = {.x = words(key.x),
                             .a = {},
                             .b = {},
                             .divisor = {1},
                             .target = words(target),
                             .parity = key.y.is_odd() ? 1U : 0U,
                             .goal = goal};
    const bool expected = !sum.is_infinity() && sum.x % modulus == target &&
                          (goal == Goal::kXModN || sum.y.is_odd() == (goal == Goal::kXAndOdd));

    const Scaled<Field> first = without_y(a, key, random);
    const Jacobian<Field> second = jacobian(b, random);
    Fractions<Field> fractions = {};
    const Problems<OneRow> problems = {{problem}};
    const Field y = with_parity(problems, root_candidate(y_squared(element(key.x))));
    const State state = conclude_with_root(problems, y, first, second, fractions);
    ASSERT_EQ(settle(problem, state, fractions), expected) << i;
    if (const State solved = solve_for_y(problems, first, second, fractions);
        solved != State::kPosed) {
      ASSERT_EQ(settle(problem, solved, fractions), expected) << i;
    }
  }
}

TEST(ConstructedRows, AreWhatTheirFamiliesIntendAndBothOraclesAgree) {
  Random random(5);
  for (const vectors::Family& family : vectors::families()) {
    SCOPED_TRACE(testing::Message() << name_of(family.kind) << ": " << family.name);
    for (int i = 0; i < 12; ++i) {
      const client::Row row = family.make(random);
      for (const k1b_high_s high_s : {K1B_HIGH_S_ACCEPT, K1B_HIGH_S_REJECT}) {
        ASSERT_TRUE(vectors::ask_libsecp256k1(family.kind, row, high_s) ==
                    vectors::ask_openssl(family.kind, row, high_s));
      }
      if (family.intent != vectors::Intent::kEither) {
        ASSERT_EQ(vectors::ask_libsecp256k1(family.kind, row).valid != 0,
                  family.intent == vectors::Intent::kValid);
      }
    }
  }
}

}  // namespace
}  // namespace k1b::test
