#include "programs/generator/constructed.h"

#include "programs/generator/hashes.h"

namespace k1b::vectors {
namespace {

std::span<uint8_t> r_of(Row& row) { return std::span(row.signature).first(32); }
std::span<uint8_t> s_of(Row& row) { return std::span(row.signature).last(32); }
std::span<uint8_t> x_of(Row& row) { return std::span(row.key).subspan(1, 32); }
std::span<uint8_t> y_of(Row& row) { return std::span(row.key).last(32); }
std::span<uint8_t> x_only(Row& row) { return std::span(row.key).first(32); }
uint8_t parity(const Point& point) { return point.y.is_odd() ? 1 : 0; }

using Part = std::span<uint8_t> (*)(Row&);
std::span<uint8_t> digest_of(Row& row) { return row.digest; }

Row with(Row row, Part part, const Int& value) {
  value.to_bytes(part(row));
  return row;
}

// The same residue, spelled with the modulus added.
Row plus(Row row, Part part, const Int& modulus) {
  return with(row, part, Int::from_bytes(part(row)) + modulus);
}

Row with_id(Row row, int id) {
  row.recovery_id = static_cast<uint8_t>(id);
  return row;
}

Int over(const Int& a, const Int& b) { return a * inverse_mod(b, n()) % n(); }
Int out_of_range(Random& r) { return r.pick<Int>({n(), n() + 1, p(), (Int(1) << 256) - 1}); }
Point small_x(Random& r) { return r.point_from(r.bits(r.pick({0, 4, 31}))); }
Point any_point(Random& r) { return r.point_from(r.bits(256)); }
Point even(const Point& point) { return point.y.is_odd() ? -point : point; }

// An x with no point. For 0 the scaled key has order 3, and the ladder degenerates.
Int off_curve(Random& r) {
  Int x = r.coin() ? Int(0) : r.edge_value() % (p() - 1000);
  while (Point::lift(x, false)) x = x + 1;
  return x;
}

// ---- Near misses, which only a comparison of all 256 bits tells from valid rows ----

Int power_of_two(int k) { return (k < 256 ? 1 : -1) * (Int(1) << k % 256); }
Int any_power_of_two(Random& r) { return power_of_two(r.between(0, 511)); }
Int quotient(const Int& a, const Int& b) { return a * inverse_mod(b % p(), p()) % p(); }

// A point with even y, and an even number whose square misses y^2 by so much.
struct NearMiss {
  Point key;
  Int y;

  static NearMiss by(const Int& miss, Random& r) {
    for (;;) {
      const Point key = even(any_point(r));
      const Int square = (key.y * key.y + miss) % p();
      const Int y = power_mod(square, (p() + 1) / 4, p());
      if (y * y % p() == square) return {key, y.is_odd() ? p() - y : y};
    }
  }

  // The target from which a verifier that takes no square root solves for that y, if a is the key's
  // multiple. See "Verifying without a square root" in docs/mathematics.md.
  Int target(const Point& a, const Point& b) const {
    const Int rise = a.y * a.y + b.y * b.y - quotient(2 * a.y * b.y * y, key.y);
    return (quotient(rise, (a.x - b.x) * (a.x - b.x)) - a.x - b.x) % p();
  }
};

// An x with no point, for which x^3 + 7 and its negative differ by a power of two.
Int off_curve_narrowly(Random& r) {
  for (;;) {
    const Int cube = (any_power_of_two(r) - 7) % p();
    Int x = power_mod(cube, (p() + 2) / 9, p());
    if (x * x * x % p() == cube && !Point::lift(x, false)) return x;
  }
}

// A full-length scalar that starts with the digits that lose a carry.
Int loses_a_carry_at_the_top(Random& r) { return (Int(kLosesACarry) << 90) + r.bits(60); }

// Loses a carry in either half of a spread ladder.
Int loses_a_carry(Random& r) { return r.coin() ? Int(kLosesACarry) : loses_a_carry_at_the_top(r); }

// A point whose first doubling loses a carry in cpu/spread/chain.h. That begins by squaring
// (x^3 + 7) * G's x, and three limbs of the square are 0 only if a carry has run through one.
Point breaks_the_chain(Random& r) {
  for (;;) {
    const Int lowest_limb = r.bits(52);
    const Int square = (r.bits(47) << 208) + lowest_limb;
    const Int root = power_mod(square, (p() + 1) / 4, p());
    const Int cube = (quotient(root, g().x) - 7) % p();
    const Int x = power_mod(cube, (p() + 2) / 9, p());
    if (root * root % p() != square || x * x * x % p() != cube) continue;
    if (const auto point = Point::lift(x, r.coin())) return *point;
  }
}

// A function that appends a family of this kind.
auto adder(std::vector<Family>& all, Check kind) {
  return [&all, kind](const char* name, Intent intent, Row (*make)(Random&)) {
    all.push_back({kind, name, intent, make});
  };
}

// ---- ECDSA and recovery. A row made here is valid for both, given a nonce point. ----

enum class Form { kAny, kCompressed, kUncompressed, kHybrid };

Row signature_row(Random& r, const Point& key, const Point& nonce, const Int& s, const Int& digest,
                  Form form = Form::kAny) {
  if (form == Form::kAny) form = r.pick({Form::kCompressed, Form::kUncompressed, Form::kHybrid});
  Row row;
  row.key_size = form == Form::kCompressed ? 33 : 65;
  row.key[0] = form == Form::kCompressed ? 2 : 6;
  row.key[0] = form == Form::kUncompressed ? 4 : row.key[0] | parity(key);
  key.x.to_bytes(x_of(row));
  key.y.to_bytes(y_of(row));
  (nonce.x % n()).to_bytes(r_of(row));
  s.to_bytes(s_of(row));
  digest.to_bytes(row.digest);
  return with_id(row, parity(nonce) + (nonce.x >= n() ? 2 : 0));
}

// The arguments are braced, so that they are drawn in order.
struct ByScalars {
  Point key;
  Int u1, u2;
  Form form = Form::kAny;
};

// The verifier computes u1*G + u2*key. If that is infinity, r is what a doubling would give.
Row by_scalars(Random& r, const ByScalars& by) {
  Point nonce = by.u1 * g() + by.u2 * by.key;
  if (nonce.is_infinity()) nonce = r.pick({1, 2}) * by.u1 * g();
  const Int s = over(nonce.x, by.u2);
  return signature_row(r, by.key, nonce, s, by.u1 * s % n(), by.form);
}

struct ByNonce {
  Point nonce;
  Int s, digest;
};

// The key is whatever makes this signature valid.
Row by_nonce(Random& r, const ByNonce& by) {
  const Point key = over(1, by.nonce.x) * (by.s * by.nonce + -by.digest * g());
  return signature_row(r, key, by.nonce, by.s, by.digest);
}

// Recovery computes a*nonce + b*G.
Row by_multipliers(Random& r, const ByScalars& by) {
  return by_nonce(r, {by.key, by.u2 * by.key.x % n(), -by.u1 * by.key.x % n()});
}

Row signed_by(Random& r, const Point& key, Form form) {
  return by_scalars(r, {key, r.scalar(), r.scalar(), form});
}
Row signed_with(Random& r, const Point& nonce) {
  return by_nonce(r, {nonce, r.scalar(), r.bits(256)});
}
Row with_s(Random& r, const Int& s) { return by_nonce(r, {any_point(r), s, r.bits(256)}); }

// u1*G = sign * u2*key
ByScalars meeting(Random& r, int sign) {
  const Int secret = r.edge_scalar();
  const Int u2 = r.edge_scalar();
  return {secret * g(), sign * u2 * secret % n(), u2};
}

Row with_own_y(Random& r, const NearMiss& miss) {
  return with(signed_by(r, miss.key, r.pick({Form::kUncompressed, Form::kHybrid})), y_of, miss.y);
}

Row with_solved_y(Random& r, const NearMiss& miss) {
  const Int u1 = r.scalar();
  const Int u2 = r.scalar();
  const Int x = miss.target(u2 * miss.key, u1 * g());
  const Int s = over(x, u2);
  return signature_row(r, miss.key, {x, 0}, s, u1 * s % n(), Form::kCompressed);
}

Row wrong_key_form(Random& r) {
  const Point key = any_point(r);
  Row row = signed_by(r, key, Form::kUncompressed);
  const int odd = parity(key);
  const auto [size, prefix] = r.pick<std::pair<uint32_t, int>>({{65, 2 + odd},
                                                                {33, 4},
                                                                {33, 6 + odd},
                                                                {65, 5},
                                                                {33, 4 + odd},
                                                                {65, 7 - odd},
                                                                {33, 3 - odd},
                                                                {33, odd},
                                                                {65, odd},
                                                                {33, 0x82 + odd},
                                                                {0, 4},
                                                                {1, 0},
                                                                {32, 2 + odd},
                                                                {34, 2 + odd},
                                                                {64, 4},
                                                                {66, 4},
                                                                {256 + 33, 2 + odd},
                                                                {0x10041, 4},
                                                                {~0U, 4}});
  row.key_size = size;
  row.key[0] = static_cast<uint8_t>(prefix);
  return row;
}

void add_signature_families(std::vector<Family>& all, Check kind) {
  using enum Intent;
  const auto add = adder(all, kind);
  add("ordinary", kValid, [](Random& r) { return with_s(r, r.scalar()); });
  add("edge s", kValid, [](Random& r) { return with_s(r, r.edge_scalar()); });
  add("s next to n/2", kValid, [](Random& r) { return with_s(r, n() / 2 + r.between(-1, 2)); });
  add("edge digest", kValid, [](Random& r) {
    return by_nonce(
        r, {any_point(r), r.scalar(), r.pick<Int>({0, n(), out_of_range(r), r.edge_value()})});
  });
  add("edge nonce", kEither, [](Random& r) { return signed_with(r, r.edge_point()); });
  add("small r", kValid, [](Random& r) { return signed_with(r, small_x(r)); });
  add("x(R) above n", kValid, [](Random& r) {
    return signed_with(r, r.point_from(r.pick<Int>({n() + 1, p() - 40, n() + 1 + r.bits(127)})));
  });
  add("x(R) = n, so r = 0", kInvalid, [](Random& r) { return signed_with(r, r.point_from(n())); });
  add("r + n wraps past p", kInvalid, [](Random& r) {
    const Point nonce = small_x(r);
    Row row = signed_with(r, nonce);
    // The signature for r = x + p - n, with the same u1 and u2.
    const Int scale = over(nonce.x + p(), nonce.x);
    for (const Part part : {r_of, s_of, digest_of}) {
      row = with(row, part, Int::from_bytes(part(row)) * scale % n());
    }
    return with_id(row, 2 + parity(nonce));
  });
  add("r plus n", kInvalid, [](Random& r) { return plus(signed_with(r, small_x(r)), r_of, n()); });
  add("s plus n", kInvalid, [](Random& r) {
    return plus(with_s(r, r.bits(r.pick({0, 127})) + 1), s_of, n());
  });
  add("r or s out of range", kInvalid, [](Random& r) {
    const Row row = with_s(r, r.scalar());
    const Part part = r.pick({r_of, s_of});
    return with(row, part, r.coin() ? Int(0) : out_of_range(r));
  });
}

void add_ecdsa_families(std::vector<Family>& all) {
  using enum Intent;
  add_signature_families(all, Check::kEcdsa);
  const auto add = adder(all, Check::kEcdsa);
  add("edge key", kValid, [](Random& r) { return signed_by(r, r.edge_point(), Form::kAny); });
  add("edge u1 and u2", kValid, [](Random& r) {
    return by_scalars(r, {any_point(r), r.edge_scalar(), r.edge_scalar()});
  });
  add("edge key and scalars", kEither, [](Random& r) {
    return by_scalars(r, {r.edge_point(), r.edge_scalar(), r.edge_scalar()});
  });
  add("u1*G = u2*Q", kValid, [](Random& r) { return by_scalars(r, meeting(r, 1)); });
  add("u1*G = -u2*Q", kInvalid, [](Random& r) { return by_scalars(r, meeting(r, -1)); });
  add("u1*G = u2*Q, wrong r", kInvalid, [](Random& r) {
    const ByScalars by = meeting(r, 1);
    const Point nonce = r.coin() ? small_x(r) : any_point(r);
    const Int s = over(nonce.x, by.u2);
    return signature_row(r, by.key, nonce, s, by.u1 * s % n());
  });
  add("lost carry", kValid, [](Random& r) {
    return by_scalars(r, {g(), r.scalar(), loses_a_carry(r)});
  });
  add("slowest path", kInvalid, slowest_row);
  add("chain loses a carry", kValid,
      [](Random& r) { return signed_by(r, breaks_the_chain(r), Form::kAny); });
  add("slowest path on the CPU", kInvalid, slowest_row_on_cpu);
  add("key x plus p", kInvalid,
      [](Random& r) { return plus(signed_by(r, small_x(r), Form::kAny), x_of, p()); });
  add("key y plus p", kInvalid, [](Random& r) {
    // y + p has the other parity, so the signature is for the key that a careless reader would see.
    const Point key = r.point_with_small_y();
    return with(signed_by(r, r.coin() ? key : -key, Form::kUncompressed), y_of, key.y + p());
  });
  add("key with a wrong y", kInvalid, [](Random& r) {
    const Point key = any_point(r);
    const Row row = signed_by(r, key, r.pick({Form::kUncompressed, Form::kHybrid}));
    return with(row, y_of, r.pick<Int>({key.y + 2, parity(key), p() - key.y}));
  });
  add("key's y misses narrowly", kInvalid,
      [](Random& r) { return with_own_y(r, NearMiss::by(any_power_of_two(r), r)); });
  add("solved y misses narrowly", kInvalid,
      [](Random& r) { return with_solved_y(r, NearMiss::by(any_power_of_two(r), r)); });
  add("key x off the curve", kInvalid, [](Random& r) {
    const Row row =
        by_scalars(r, {g(), r.pick<Int>({0, r.scalar()}), r.edge_scalar(), Form::kCompressed});
    return with(row, x_of, off_curve(r));
  });
  add("wrong key length or prefix", kInvalid, wrong_key_form);
}

void add_recovery_families(std::vector<Family>& all) {
  using enum Intent;
  add_signature_families(all, Check::kRecover);
  const auto add = adder(all, Check::kRecover);
  add("edge key", kValid, [](Random& r) { return signed_by(r, r.edge_point(), Form::kAny); });
  add("edge multipliers", kValid, [](Random& r) {
    return by_multipliers(r, {any_point(r), r.edge_scalar(), r.edge_scalar()});
  });
  add("s*R = -z*G", kValid, [](Random& r) { return by_multipliers(r, meeting(r, 1)); });
  add("key at infinity", kInvalid, [](Random& r) { return by_multipliers(r, meeting(r, -1)); });
  add("lost carry", kValid, [](Random& r) {
    return by_multipliers(r, {g(), r.scalar(), loses_a_carry(r)});
  });
  add("chain loses a carry", kValid, [](Random& r) { return signed_with(r, breaks_the_chain(r)); });
  add("id above 3", kInvalid, [](Random& r) {
    const Row row = signed_with(r, small_x(r));
    return with_id(row, row.recovery_id + r.pick({4, 6, 27, 128, 252}));
  });
  add("id 2 or 3 with a large r", kInvalid, [](Random& r) {
    const Row row = with_s(r, r.scalar());
    return with_id(row, row.recovery_id + 2);
  });
  add("r off the curve", kInvalid, [](Random& r) {
    const Row row = with_s(r, r.scalar());
    return with(row, r_of, off_curve(r));
  });
  add("r off the curve narrowly", kInvalid, [](Random& r) {
    const Row row = with_s(r, r.scalar());
    return with(row, r_of, off_curve_narrowly(r));
  });
}

// ---- Schnorr ----

struct Signing {
  Int secret, nonce;
  size_t message_size = 32;
  int secret_sign = 1;  // -1 signs for the point with odd y.
  int nonce_sign = 1;
  int nonce_weight = 1;  // 0 leaves the nonce out of s.
};

Row schnorr_row(Random& r, const Signing& by) {
  const Point key = by.secret * g();
  const Point nonce = by.nonce * g();
  Row row = with(with({}, x_only, key.x), r_of, nonce.x);
  row.message.resize(by.message_size);
  r.fill(row.message);
  const Int e = Int::from_bytes(challenge(r_of(row), x_only(row), row.message));
  const Int secret = (key.y.is_odd() ? -by.secret : by.secret) * by.secret_sign;
  const Int k = (nonce.y.is_odd() ? -by.nonce : by.nonce) * by.nonce_sign * by.nonce_weight;
  return with(row, s_of, (k + e * secret) % n());
}

Row schnorr_with(Random& r, Part part, const Int& value) {
  return with(schnorr_row(r, {r.scalar(), r.scalar()}), part, value);
}

void add_schnorr_families(std::vector<Family>& all) {
  using enum Intent;
  const auto add = adder(all, Check::kSchnorr);
  add("ordinary", kValid, [](Random& r) { return schnorr_row(r, {r.scalar(), r.scalar()}); });
  add("edge key and nonce", kValid, [](Random& r) {
    return schnorr_row(r, {r.edge_scalar(), r.edge_scalar()});
  });
  add("message at a block edge", kValid, [](Random& r) {
    return schnorr_row(r,
                       {r.scalar(), r.scalar(),
                        r.pick<size_t>({0, 1, 17, 55, 56, 63, 64, 65, 100, 119, 120, 127, 128})});
  });
  add("R has odd y", kInvalid, [](Random& r) {
    return schnorr_row(r, {r.scalar(), r.edge_scalar(), 32, 1, -1});
  });
  add("key has odd y", kInvalid, [](Random& r) {
    return schnorr_row(r, {r.edge_scalar(), r.scalar(), 32, -1});
  });
  add("s negated", kInvalid, [](Random& r) {
    return schnorr_row(r, {r.scalar(), r.scalar(), 32, -1, -1});
  });
  add("R at infinity", kInvalid, [](Random& r) {
    return schnorr_row(r, {r.edge_scalar(), r.pick<Int>({0, r.scalar()}), 32, 1, 1, 0});
  });
  add("s*G = -e*P", kInvalid, [](Random& r) {
    return schnorr_row(r, {r.edge_scalar(), r.scalar(), 32, -1, 1, 0});
  });
  add("s zero or out of range", kInvalid, [](Random& r) {
    return schnorr_with(r, s_of, r.pick<Int>({0, out_of_range(r)}));
  });
  add("edge r", kInvalid, [](Random& r) {
    return schnorr_with(r, r_of, r.pick<Int>({p(), off_curve(r), r.edge_value()}));
  });
  add("key x plus p", kInvalid,
      [](Random& r) { return schnorr_with(r, x_only, small_x(r).x + p()); });
  add("key off the curve", kInvalid,
      [](Random& r) { return schnorr_with(r, x_only, off_curve(r)); });
}

// ---- Tweaks ----

std::span<uint8_t> tweak_of(Row& row) { return row.tweak; }
std::span<uint8_t> output_of(Row& row) { return row.output_key; }

Row with_parity(Row row, int parity) {
  row.parity = static_cast<uint8_t>(parity);
  return row;
}

struct Tweaking {
  Point key;
  Int tweak;
};

// If the sum is infinity, the output is (0, 0), or what a doubling would give.
Row tweak_row(Random& r, const Tweaking& by) {
  Point output = even(by.key) + by.tweak * g();
  if (output.is_infinity()) output = r.pick({0, 2, -2}) * by.key;
  return with_parity(
      with(with(with({}, x_only, by.key.x), tweak_of, by.tweak), output_of, output.x),
      parity(output));
}

Row tweak_giving(Random& r, const Point& output) {
  for (;;) {
    const Int tweak = r.scalar();
    const Point key = output + -tweak * g();
    if (!key.y.is_odd()) return tweak_row(r, {key, tweak});
  }
}

// tweak*G = sign * key
Tweaking tweak_meeting(Random& r, int sign) {
  const Int secret = r.edge_scalar();
  const Point key = secret * g();
  return {key, (key.y.is_odd() ? -secret : secret) * sign % n()};
}

Row flip_parity(const Row& row) { return with_parity(row, row.parity ^ 1); }

// The parity of y(R) is left to chance.
Row tweak_with_solved_y(Random& r, const NearMiss& miss) {
  const Int tweak = r.scalar();
  return with(tweak_row(r, {miss.key, tweak}), output_of, miss.target(miss.key, tweak * g()));
}

void add_tweak_families(std::vector<Family>& all) {
  using enum Intent;
  const auto add = adder(all, Check::kTweak);
  add("edge tweak", kValid, [](Random& r) {
    return tweak_row(r, {any_point(r), r.edge_scalar()});
  });
  add("edge key", kValid, [](Random& r) { return tweak_row(r, {r.edge_point(), r.scalar()}); });
  add("edge output", kValid, [](Random& r) { return tweak_giving(r, r.edge_point()); });
  add("zero tweak", kValid, [](Random& r) { return tweak_row(r, {r.edge_point(), 0}); });
  add("tweak doubles the key", kValid, [](Random& r) { return tweak_row(r, tweak_meeting(r, 1)); });
  add("tweak cancels the key", kInvalid,
      [](Random& r) { return tweak_row(r, tweak_meeting(r, -1)); });
  add("doubling, wrong output", kInvalid, [](Random& r) {
    const Row row = tweak_row(r, tweak_meeting(r, 1));
    return r.coin() ? flip_parity(row) : with(row, output_of, any_point(r).x);
  });
  add("wrong parity", kInvalid, [](Random& r) {
    return flip_parity(tweak_row(r, {any_point(r), r.pick<Int>({0, r.scalar()})}));
  });
  add("parity above 1", kInvalid, [](Random& r) {
    const Row row = tweak_row(r, {any_point(r), r.scalar()});
    return with_parity(row, row.parity + r.pick({2, 128, 254}));
  });
  add("key has odd y", kInvalid, [](Random& r) {
    const Int tweak = r.scalar();
    return flip_parity(with(tweak_row(r, {any_point(r), tweak}), tweak_of, n() - tweak));
  });
  add("tweak plus n", kInvalid, [](Random& r) {
    return plus(tweak_row(r, {any_point(r), r.bits(r.pick({0, 127}))}), tweak_of, n());
  });
  add("key x plus p", kInvalid, [](Random& r) {
    return plus(tweak_row(r, {small_x(r), r.scalar()}), x_only, p());
  });
  add("output x plus p", kInvalid,
      [](Random& r) { return plus(tweak_giving(r, small_x(r)), output_of, p()); });
  add("solved y misses narrowly", kInvalid,
      [](Random& r) { return tweak_with_solved_y(r, NearMiss::by(any_power_of_two(r), r)); });
  add("key off the curve", kInvalid, [](Random& r) {
    const Int x = off_curve(r);
    return with(with(tweak_row(r, {g(), r.pick<Int>({0, r.scalar()})}), x_only, x), output_of, x);
  });
}

}  // namespace

Row slowest_row(Random& random) {
  const Int u2 = loses_a_carry_at_the_top(random);
  const Int r = random.bits(120) + 1;
  const Int digest = random.bits(256);
  return signature_row(random, g(), {r, 0}, over(r, u2), digest, Form::kCompressed);
}

Row slowest_row_on_cpu(Random& random) {
  const Point key = breaks_the_chain(random);
  const Int r = random.bits(120) + 1;
  const Int s = random.scalar();
  return signature_row(random, key, {r, 0}, s, random.bits(256), Form::kCompressed);
}

std::vector<Row> near_misses(Check kind, Random& random) {
  std::vector<Row> rows;
  for (int k = 0; k < 512; ++k) {
    const NearMiss miss = NearMiss::by(power_of_two(k), random);
    const Row row = (kind == Check::kTweak ? tweak_with_solved_y : with_solved_y)(random, miss);
    rows.insert(rows.end(),
                {row, kind == Check::kTweak ? flip_parity(row) : with_own_y(random, miss)});
  }
  return rows;
}

const std::vector<Family>& families() {
  static const std::vector<Family> list = [] {
    std::vector<Family> all;
    add_ecdsa_families(all);
    add_recovery_families(all);
    add_schnorr_families(all);
    add_tweak_families(all);
    return all;
  }();
  return list;
}

std::vector<Case> constructed_cases(Check kind, uint64_t seed, size_t count) {
  Random random(seed);
  std::vector<Case> cases;
  for (size_t i = 0; cases.size() < count; ++i) {
    const Family& family = families()[i % families().size()];
    if (family.kind == kind) cases.push_back({&family, family.make(random)});
  }
  return cases;
}

}  // namespace k1b::vectors
