#include "programs/generator/random.h"

namespace k1b::vectors {

void Random::fill(std::span<uint8_t> bytes) {
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(engine_());
}

Int Random::bits(int count) {
  Bytes bytes(static_cast<size_t>(count) / 8 + 1);
  fill(bytes);
  return Int::from_bytes(bytes) % (Int(1) << count);
}

Int Random::edge_words(int count) {
  Int value;
  for (int i = 0; i < count; ++i) {
    const auto any = static_cast<uint32_t>(engine_());
    value = (value << 32) +
            pick<uint32_t>({0, 0, ~0U, ~0U, ~0U, 1, ~1U, 0x80000000, 0x7fffffff, 977, ~976U, any});
  }
  return value;
}

Int Random::edge_value() {
  if (coin()) return edge_words();
  const Int distance = bits(pick({0, 1, 2, 10, 33, 66, 128, 256}));
  const Int centre = pick<Int>({0, p(), n(), p() - n(), Int(1) << 255});
  return (coin() ? centre + distance : centre - distance) % (Int(1) << 256);
}

Int Random::edge_scalar() {
  // The lattice of the GLV split has the basis a - b*lambda and its multiple by lambda.
  static const Int a = Int::from_hex("3086d221a7d46bcde86c90e49284eb15");
  static const Int b = Int::from_hex("e4437ed6010e88286f547fa90abfe4c3");
  static const Int slow =
      Int::from_hex("2991c55cba823fbfb4fefb7b8149e060b32e64b2d9151341d9d642c1d6a0e537");
  const Int power = Int(1) << between(0, 255);
  const Int real = between(-9, 9);
  const Int small = real + between(-9, 9) * lambda();
  const Int words = edge_words();
  const Int halves = words % (Int(1) << 128) + words / (Int(1) << 128) * lambda();
  const Int corner = (a - b) / 2 - (a + 2 * b) / 2 * lambda();
  const Int centre = pick<Int>({0, n() / 2, n() / 3, power, Int(1) << 128, small, small * power,
                                words, halves, corner, (a + b) / 2 + a / 2 * lambda(), slow});
  const Int near = coin() ? centre : centre + between(-2, 2);
  const Int scalar = (coin() ? near : -near) % n();
  return scalar == 0 ? Int(1) : scalar;
}

Point Random::point_from(Int x) {
  const bool odd = coin();
  for (;; x = x + 1) {
    if (const auto point = Point::lift(x % p(), odd)) return *point;
  }
}

Point Random::point_with_small_y() {
  for (Int y = bits(pick({3, 32})) + 1;; y = y + 1) {
    const Int cube = (y * y - 7) % p();
    const Int x = power_mod(cube, (p() + 2) / 9, p());  // A cube root, since p = 7 (mod 9).
    if (x * x * x % p() == cube) return {x, y};
  }
}

Point Random::edge_point() {
  switch (below(5)) {
    case 0:
      return pick({1, -1, 2, 3, -8, 16}) * g();
    case 1:
      return edge_scalar() * g();
    case 2:
      return coin() ? point_with_small_y() : -point_with_small_y();
    default:
      return point_from(edge_value());
  }
}

}  // namespace k1b::vectors
