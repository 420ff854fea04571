// Strict and lax DER.
#include <gtest/gtest.h>

#include "programs/generator/oracles.h"
#include "programs/generator/random.h"
#include "tests/support/lax_der_model.h"

namespace k1b::test {
namespace {

using client::Bytes;

std::optional<Signature> parse(decltype(k1b_signature_from_der) reader, const Bytes& der) {
  Signature signature;
  signature.fill(7);
  if (reader(der.data(), der.size(), signature.data()) == 1) return signature;
  EXPECT_EQ(signature, Signature{});
  return {};
}

std::optional<Signature> pair(uint8_t r, uint8_t s) {
  Signature signature{};
  signature[31] = r;
  signature[63] = s;
  return signature;
}

TEST(Der, EachWayThatLaxIsLooser) {
  struct Encoding {
    std::string hex;
    std::optional<Signature> strict, lax;
  };
  const std::string above_n = "022100" + std::string(64, 'f');
  const Encoding cases[] = {
      {"3006020105020107", pair(5, 7), pair(5, 7)},
      {"3006020185020107", pair(0, 7), pair(0x85, 7)},           // No zero before a top bit
      {"300702020005020107", {}, pair(5, 7)},                    // An extra zero
      {"308106020105020107", {}, pair(5, 7)},                    // Long-form lengths
      {"3000028a0000000000000000000105020107", {}, pair(5, 7)},  //
      {"3080020105020107", {}, pair(5, 7)},                      // Indefinite
      {"307f020105020107", {}, pair(5, 7)},                      // A wrong total
      {"300602010502010701", {}, pair(5, 7)},                    // A trailing byte
      {"30050200020107", {}, pair(0, 7)},                        // Empty integers
      {"30050201050280", {}, pair(5, 0)},                        //
      {"3026" + above_n + "020107", pair(0, 7), pair(0, 0)},     // Out of range
      {"3026020105022101" + std::string(64, '0'), pair(5, 0), pair(0, 0)},  //
      {"3006028901000000000000000105020107", {}, {}},                       // A length that wraps
      {"3006020105020207", {}, {}},                                         // Cut short
      {"3006020105", {}, {}},                                               //
      {"3106020105020107", {}, {}},                                         // Wrong tags
      {"3006030105020107", {}, {}},                                         //
      {"", {}, {}},
  };
  for (const Encoding& each : cases) {
    Bytes der;
    ASSERT_TRUE(client::from_hex(each.hex, der));
    EXPECT_EQ(parse(k1b_signature_from_der, der), each.strict) << each.hex;
    EXPECT_EQ(parse(k1b_signature_from_der_lax, der), each.lax) << each.hex;
  }
}

TEST(Der, OpenSslsEncodingsAndTheirMutations) {
  vectors::Random random(1);
  for (int i = 0; i < 5000; ++i) {
    Signature signature;
    const vectors::Int r = random.edge_value() % vectors::n();
    ((r << 256) + random.edge_value() % vectors::n()).to_bytes(signature);
    Bytes der = vectors::to_der(signature);
    ASSERT_EQ(parse(k1b_signature_from_der, der), signature);
    ASSERT_EQ(parse(k1b_signature_from_der_lax, der), signature);
    for (int edit = 0; edit < 4 && !der.empty(); ++edit) {
      const auto place =
          der.begin() + static_cast<ptrdiff_t>(random.below(
                            random.coin() ? der.size() : std::min<size_t>(der.size(), 6)));
      const auto byte = random.pick<uint8_t>({0, 1, 2, 0x20, 0x21, 0x30, 0x80, 0x81, 0x82, 0xff});
      const size_t how = random.below(3);
      if (how == 0) *place = byte;
      if (how == 1) der.insert(place, byte);
      if (how == 2) der.erase(place);
      ASSERT_EQ(parse(k1b_signature_from_der_lax, der), lax_der_model(der)) << client::to_hex(der);
      ASSERT_EQ(parse(k1b_signature_from_der, der), vectors::from_der(der)) << client::to_hex(der);
    }
  }
}

// Lengths of each form, around integers of each size and sign.
TEST(Der, StrictIsLibsecp256k1s) {
  vectors::Random random(2);
  const auto item = [&](uint8_t tag, const Bytes& content) {
    const auto high = static_cast<uint8_t>(content.size() >> 8);
    const auto low = static_cast<uint8_t>(content.size());
    const Bytes forms[] = {{tag, low},
                           {tag, 0x81, low},
                           {tag, 0x82, high, low},
                           {tag, 0x83, 0, high, low},
                           {tag, 0x80}};
    const size_t shortest = high != 0 ? 2 : low >> 7;
    Bytes whole = forms[random.below(6) == 0 ? random.below(5) : shortest];
    whole.insert(whole.end(), content.begin(), content.end());
    return whole;
  };
  const auto integer = [&] {
    Bytes bytes(32);
    (random.coin() ? random.edge_value() : vectors::n() - random.pick({-1, 0, 1})).to_bytes(bytes);
    for (size_t more = random.below(3); more > 0; --more)
      bytes.insert(bytes.begin(), random.pick<uint8_t>({0, 0, 0, 1, 0x7f, 0x80, 0xff}));
    if (random.coin()) bytes.resize(random.pick<size_t>({0, 1, 2, 31, 90, 91, 127, 128, 255, 256}));
    return item(2, bytes);
  };
  size_t parsed = 0;
  for (int i = 0; i < 50'000; ++i) {
    Bytes content = integer();
    const Bytes second = integer();
    content.insert(content.end(), second.begin(), second.end());
    if (random.below(20) == 0) content.push_back(0);
    Bytes der = item(0x30, content);
    if (random.below(20) == 0) der.push_back(0);
    const std::optional<Signature> right = vectors::from_der(der);
    ASSERT_EQ(parse(k1b_signature_from_der, der), right) << client::to_hex(der);
    ASSERT_EQ(parse(k1b_signature_from_der_lax, der), lax_der_model(der)) << client::to_hex(der);
    parsed += right ? 1U : 0U;
  }
  EXPECT_GT(parsed, 5'000U);
}

TEST(Der, NullPointersFailWithoutAborting) {
  const uint8_t byte = 0x30;
  for (const auto reader : {k1b_signature_from_der, k1b_signature_from_der_lax}) {
    Signature signature = {1};
    EXPECT_EQ(reader(nullptr, 5, signature.data()), 0);
    EXPECT_EQ(signature, Signature{});
    EXPECT_EQ(reader(&byte, 1, nullptr), 0);
  }
}

}  // namespace
}  // namespace k1b::test
