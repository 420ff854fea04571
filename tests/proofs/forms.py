"""Registers as linear forms over inputs, word products and carries, for all inputs at once.

Cutting a value to size makes a new unknown for what is cut off. In a routine that is right, those
unknowns cancel between its result and the true one, apart from the carries that it drops.
The solver has only to show that those are 0, from the range of every register.

A word product is an unknown of its own, bounded by its factors' ranges and nothing more. So the
solver considers more cases than there are, and never fewer.
"""

from math import gcd

import z3


class Refuted(Exception):
    pass


def expect(condition):
    if not condition:
        raise Refuted


class Form:
    """The sum of coefficient * unknown over `terms`, where the unknown None is 1.

    `smt` is the same value for the solver, in terms of nearby registers. It lies in [low, high].
    """

    def __init__(self, terms, smt, low, high):
        self.terms = {name: factor for name, factor in terms.items() if factor}
        self.smt, self.low, self.high = smt, low, high

    @staticmethod
    def of(value):
        if isinstance(value, Form):
            return value
        return Form({None: value}, z3.IntVal(value), value, value)

    def __add__(self, other):
        if not isinstance(other, Form) and other == 0:
            return self
        other = Form.of(other)
        terms = dict(self.terms)
        for name, factor in other.terms.items():
            terms[name] = terms.get(name, 0) + factor
        return Form(terms, self.smt + other.smt, self.low + other.low, self.high + other.high)

    def __mul__(self, number):
        assert isinstance(number, int)
        terms = {name: factor * number for name, factor in self.terms.items()}
        return Form(terms, self.smt * number, *sorted((self.low * number, self.high * number)))

    def __sub__(self, other):
        return self + other * -1

    def __rsub__(self, other):
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__

    def key(self):
        return frozenset(self.terms.items())


class Forms:
    """The `numbers` of one path through a kernel, and all that is known on it."""

    def __init__(self, choices):
        self.choices = list(choices)  # The outcome of each test in turn. Any further are False.
        self.tests = 0
        self.facts = []
        self.unknowns = []
        self.meanings = []  # Of each unknown, as a function of forms that come before it.
        self.cache = {}

    def unknown(self, low, high, *meaning):
        self.meanings.append(meaning)
        variable = z3.Int(f"v{len(self.unknowns)}")
        self.facts += [variable >= low, variable <= high]
        self.unknowns.append(Form({len(self.unknowns): 1}, variable, low, high))
        return self.unknowns[-1]

    def pinned_to(self, inputs):
        """Facts that give each unknown its value for these inputs, which are the first unknowns."""
        values = {None: 1, **dict(enumerate(inputs))}
        for name, (function, *forms) in enumerate(self.meanings[len(inputs) :], len(inputs)):
            values[name] = function(
                *(sum(values[n] * k for n, k in f.terms.items()) for f in forms)
            )
        return [unknown.smt == values[name] for name, unknown in enumerate(self.unknowns)]

    def by_cases(self, value, function):
        """function(value) if the value depends on one unknown of two values, and otherwise None."""
        names = [name for name in value.terms if name is not None]
        if not names:
            return function(value.terms.get(None, 0))
        only = self.unknowns[names[0]]
        if len(names) > 1 or only.high - only.low != 1:
            return None
        first = value.terms.get(None, 0) + value.terms[names[0]] * only.low
        at_low, at_high = function(first), function(first + value.terms[names[0]])
        return at_low if at_low == at_high else (only - only.low) * (at_high - at_low) + at_low

    def tightened(self, value):
        """The same, with the range that its terms give where that is narrower."""
        if not isinstance(value, Form):
            return value
        parts = [k if n is None else self.unknowns[n] * k for n, k in value.terms.items()]
        low, high = (sum(getattr(Form.of(x), end) for x in parts) for end in ("low", "high"))
        return Form(value.terms, value.smt, max(low, value.low), min(high, value.high))

    def split(self, value, bits):
        size = 1 << bits
        if not isinstance(value, Form):
            return divmod(value, size)
        if value.low // size == value.high // size:
            return value.low // size, value - value.low // size * size
        if (above := self.by_cases(value, lambda x: x // size)) is not None:
            return above, self.by_cases(value, lambda x: x % size)
        if (value.key(), bits) not in self.cache:
            above = self.unknown(value.low // size, value.high // size, lambda x: x // size, value)
            rest, register = value - above * size, z3.FreshInt()
            self.facts += [register == rest.smt, register >= 0, register < size]
            self.cache[value.key(), bits] = above, Form(rest.terms, register, 0, size - 1)
        return self.cache[value.key(), bits]

    def multiply(self, a, b):
        if not (isinstance(a, Form) and isinstance(b, Form)):
            return a * b
        key = frozenset((a.key(), b.key()))
        if key not in self.cache:
            assert a.low >= 0 and b.low >= 0
            self.cache[key] = self.unknown(0, a.high * b.high, int.__mul__, a, b)
        return self.cache[key]

    def both(self, value, mask):
        if (found := self.by_cases(Form.of(value), lambda x: x & mask)) is not None:
            return found
        assert mask & (mask + 1) == 0, "only a mask of low bits is modelled"
        return self.split(value, mask.bit_length())[1]

    def either(self, a, b):
        """Only of values that share no bit, where it is their sum."""
        for lower, upper in (map(Form.of, (a, b)), map(Form.of, (b, a))):
            step = gcd(*upper.terms.values())
            if step == 0 or lower.high < step & -step:
                return a + b
        raise NotImplementedError("an or of bits that may overlap")

    def is_zero(self, value):
        if self.tests == len(self.choices):
            self.choices.append(False)
        choice = self.choices[self.tests]
        self.tests += 1
        self.facts.append((Form.of(value).smt == 0) == choice)
        return choice

    def is_zero_mod(self, value, modulus):
        """A condition that implies it, in only the unknowns that have not cancelled."""
        total = z3.IntVal(0)
        for name, factor in Form.of(value).terms.items():
            left = (factor + modulus // 2) % modulus - modulus // 2 if modulus else factor
            if left:
                total += left * (1 if name is None else self.unknowns[name].smt)
        return total == 0


def each_path(walk):
    """Calls walk(forms) once for each way that the tests on its path can turn out."""
    choices = []
    while True:
        forms = Forms(choices)
        yield forms, walk(forms)
        choices = forms.choices
        while choices and choices[-1]:
            choices.pop()
        if not choices:
            return
        choices[-1] = True
