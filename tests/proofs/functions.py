"""Rational functions mod p of three points of the curve, two values of z, and one more unknown."""

from flint import fmpz_mod_mpoly_ctx
from source import P

NAMES = ("y1", "y2", "y3", "x1", "x2", "x3", "z1", "z2", "t")
RING = fmpz_mod_mpoly_ctx.get(NAMES, modulus=P, ordering="lex")
CURVES = [y * y - x * x * x - 7 for y, x in zip(RING.gens()[:3], RING.gens()[3:6], strict=True)]


def vanishes(polynomial):
    """Whether it is 0 wherever the three points are on the curve."""
    for curve in CURVES:
        polynomial %= curve
    return polynomial.is_zero()


class Function:
    def __init__(self, top, bottom=1):
        top, bottom = RING.constant(0) + top, RING.constant(0) + bottom
        common = top.gcd(bottom) if not bottom.is_constant() else RING.constant(1)
        self.top, self.bottom = top / common, bottom / common

    @staticmethod
    def of(value):
        return value if isinstance(value, Function) else Function(value % P)

    def __add__(self, other):
        other = Function.of(other)
        return Function(
            self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom
        )

    def __sub__(self, other):
        return self + other * -1

    def __mul__(self, other):
        other = Function.of(other)
        return Function(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other):
        other = Function.of(other)
        if vanishes(other.top):
            raise ZeroDivisionError
        return Function(self.top * other.bottom, self.bottom * other.top)

    def __eq__(self, other):
        other = Function.of(other)
        return vanishes(self.top * other.bottom - other.top * self.bottom)


SYMBOLS = {name: Function(each) for name, each in zip(NAMES, RING.gens(), strict=True)}
