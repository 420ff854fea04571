"""The written arguments of docs/mathematics.md, in exact numbers, from the source's constants."""

import re
import unittest
from fractions import Fraction
from itertools import product
from math import isqrt

import z3
from source import ROOT, N, constant

A, B = (constant("math/curve/digits.h", f"{name} =") for name in ("kA", "kB"))


def number(file, name):
    return int(re.search(rf"{name} = (\d+)", (ROOT / file).read_text())[1])


def dot(u, v):
    """Of Eisenstein integers as vectors of the plane. dot(u, u) is the norm."""
    return u[0] * v[0] + u[1] * v[1] - Fraction(u[0] * v[1] + u[1] * v[0], 2)


def length(u):
    """At most a millionth too long."""
    return Fraction(isqrt(int(dot(u, u) * 10**12)) + 1, 10**6)


def digit_set(representatives, modulus):
    digits = {(0, 0): (0, 0)}
    for a, b in representatives:
        for sign in (1, -1):
            for x, y in ((a, b), (-b, a - b), (b - a, -a)):
                digits[sign * x % modulus, sign * y % modulus] = sign * x, sign * y
    return digits


# The split leaves (u + v*w) * (A - B*w), with u and v within EDGE.
EDGE = Fraction(1, 2) + Fraction(1, 2**32)
CORNERS = [(u * A + v * B, v * (A + B) - u * B) for u, v in product((EDGE, -EDGE), repeat=2)]
NEARBY = list(product(range(-12, 13), repeat=2))
MULTIPLES = re.findall(r"\{(-?\d), (-?\d)\}", (ROOT / "math/curve/digits.h").read_text())
OCTAL = digit_set([(int(a), int(b)) for a, b in MULTIPLES], 8)
BINARY = digit_set([(1, 0), (1, 2)], 4)


def may_be_left(shift, slack):
    """The integers that no line parts, by more than slack, from the splits over 2^shift."""
    assert max(map(length, CORNERS)) / 2**shift + slack < 10  # So NEARBY has them all.
    reaches = {
        u: max(dot(u, corner) for corner in CORNERS) / 2**shift + slack * length(u)
        for u in product(range(-3, 4), repeat=2)
    }
    return [v for v in NEARBY if all(dot(u, v) <= reach for u, reach in reaches.items())]


def octal_digits_suffice(count):
    slack = max(map(length, OCTAL.values())) / 7
    return all(OCTAL[a % 8, b % 8] == (a, b) for a, b in may_be_left(3 * (count - 1), slack))


def top_power(v, power):
    """Of the terms of v * 2^power, or -1 if it has none."""
    if v == (0, 0):
        return -1
    digit = BINARY[v[0] % 4, v[1] % 4] if (v[0] | v[1]) & 1 else (0, 0)
    return max(power, top_power(((v[0] - digit[0]) // 2, (v[1] - digit[1]) // 2), power + 1))


def windows_hold(width, largest):
    shifts = range(0, 256, width)
    below = [sum(2 ** (s + width - 1) for s in shifts if s < shift) for shift in shifts]
    top_digit = (largest + below[-1]) >> shifts[-1]
    return (
        all(so_far < 2**shift for so_far, shift in zip(below, shifts, strict=True))
        and top_digit <= 2 ** (255 - shifts[-1]) <= 2 ** (width - 1)
        and (top_digit << shifts[-1]) + below[-1] < N
    )


def is_impossible(*conditions):
    solver = z3.Solver()
    solver.add(*conditions)
    return solver.check() == z3.unsat


def inversion_stays_above(least, bits):
    """With the modulus as the unit, one row of a matrix takes D and E to a new D."""
    u, v, d, e, multiple = z3.Reals("u v d e multiple")
    new = (u * z3.If(d < 0, d + 1, d) + v * z3.If(e < 0, e + 1, e) - multiple) / 2**bits
    return is_impossible(
        z3.Abs(u) + z3.Abs(v) <= 2**bits,
        *(z3.And(x > least, x < 1) for x in (d, e)),
        z3.And(multiple >= 0, multiple < 2**bits),
        z3.Or(new <= least, new >= 1),
    )


class Arguments(unittest.TestCase):
    def test_the_ladders_digits_suffice(self):
        self.assertEqual(len(OCTAL), 64)
        self.assertTrue(octal_digits_suffice(number("math/curve/digits.h", "kDigitCount")))
        self.assertFalse(all(OCTAL[a % 8, b % 8] == (a, b) for a, b in may_be_left(126, 3)))

    def test_no_sum_in_the_ladder_reaches_a_multiple_of_pi(self):
        split, digit = max(map(length, CORNERS)), max(map(length, OCTAL.values()))
        self.assertLess(split, Fraction(867, 1000) * 2**128)
        self.assertLess((split + digit) / 8, split)  # So what is left never grows.
        self.assertLess((split + 2 * digit) ** 2, N)

    def test_the_chain_has_a_link_for_every_term(self):
        self.assertEqual(sum((a | b) & 1 for a, b in BINARY), 12)
        slack = length((1, 2)) * Fraction(2, 3)  # 1/2 + 1/8 + ..., as terms are two powers apart.
        top = max(top_power(v, 126) for v in may_be_left(126, slack))
        self.assertLessEqual(top, number("cpu/spread/terms.h", "kMaxPower"))
        self.assertGreater(top, 126)

    def test_no_addition_of_the_generators_windows_is_exceptional(self):
        for width in (*range(4, 21, 2), 13):
            self.assertTrue(windows_hold(width, N // 2), width)
            self.assertFalse(windows_hold(width, N - 1), width)

    def test_the_inversion_keeps_its_ranges(self):
        for bits in (30, 62):
            self.assertTrue(inversion_stays_above(-2, bits))
            self.assertFalse(inversion_stays_above(-1, bits))

    def test_a_divstep_at_most_doubles_a_row_of_its_matrix(self):
        u, v, q, r = z3.Reals("u v q r")
        rows = (z3.Abs(u) + z3.Abs(v) <= 1, z3.Abs(q) + z3.Abs(r) <= 1)
        for sign in (-1, 0, 1):
            self.assertTrue(is_impossible(*rows, z3.Abs(q + sign * u) + z3.Abs(r + sign * v) > 2))


if __name__ == "__main__":
    unittest.main()
