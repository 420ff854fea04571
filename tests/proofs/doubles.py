"""Doubles that are rounded to nearest, as polynomials over inputs and rounding errors.

A result that is sure to be representable is its exact value. Any other gains a new unknown, within
half a unit in its last place. In a routine that is right, those unknowns cancel.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import prod

NAMES = count()


def floor_log2(x):
    guess = x.numerator.bit_length() - x.denominator.bit_length()
    return guess - (x < Fraction(2) ** guess)


@dataclass
class Double:
    """The sum of factor * product of unknowns. An unknown is (name, the bound on its size)."""

    terms: dict
    grain: Fraction  # A power of two of which the value is a multiple, or 0 for zero.

    @staticmethod
    def of(value):
        if isinstance(value, Double):
            return value
        value = Fraction(value)
        return Double({(): value}, Fraction(value.numerator & -value.numerator, value.denominator))

    @staticmethod
    def unknown(bound, grain=Fraction(1)):
        return Double({((next(NAMES), bound),): Fraction(1)}, grain)

    def __add__(self, other):
        other = Double.of(other)
        terms = Counter(self.terms)
        terms.update(other.terms)
        grain = min((x.grain for x in (self, other) if x.grain), default=Fraction(0))
        return Double({names: factor for names, factor in terms.items() if factor}, grain)

    def __mul__(self, other):
        other, terms = Double.of(other), Counter()
        for names, factor in self.terms.items():
            for more, times in other.terms.items():
                terms[tuple(sorted(names + more))] += factor * times
        return Double(dict(terms), self.grain * other.grain)

    def __sub__(self, other):
        return self + other * -1

    __radd__, __rmul__ = __add__, __mul__

    def sizes(self):
        """The least and the most that its absolute value can be."""
        centre = abs(self.terms.get((), Fraction(0)))
        reach = sum(abs(k) * prod(x[1] for x in names) for names, k in self.terms.items() if names)
        return max(centre - reach, 0), centre + reach

    def rounded(self):
        least, most = self.sizes()
        if most <= 2**53 * self.grain:
            return self
        error = Double.unknown(Fraction(2) ** (floor_log2(most) - 53), self.grain)
        grain = Fraction(2) ** (floor_log2(least) - 52) if least else 0
        return Double((self + error).terms, max(grain, self.grain))
