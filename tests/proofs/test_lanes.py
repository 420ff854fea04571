"""The vector fields and scalars: each operation's bounds and its congruence, for all inputs.

A bound is that of the result's type, and inputs may be anything that their types allow. Each size
that an engine uses is traced, so by induction the bounds hold throughout every formula.
"""

import os
import subprocess
import unittest
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import z3
from doubles import Double
from edge_values import N, P
from forms import Form, Forms, Refuted, expect

# The result, as a function of the way to multiply and of the inputs.
TRUTHS = {
    "add": lambda _, a, b: a() + b(),
    "subtract": lambda _, a, b: a() - b(),
    "negate": lambda _, a: a() * -1,
    "half": lambda _, a: a() * ((P + 1) // 2),
    "product": lambda times, a, b: times(a, b),
    "square": lambda times, a: times(a, a),
    "square_minus_twice": lambda times, a, b: times(a, a) - b() * 2,
    "product_minus_square": lambda times, a, b, c: times(a, b) - times(c, c),
    "product_minus_product": lambda times, a, b, c, d: times(a, b) - times(c, d),
    "times_seven": lambda _, a: a() * 7,
    "times_eight": lambda _, a: a() * 8,
    "first": lambda _, a, b: a(),
    "second": lambda _, a, b: b(),
    **dict.fromkeys(["carry", "reduced", "from_words", "to_words"], lambda _, a: a()),
}


def read_routines():
    text = subprocess.check_output(Path(os.environ["BUILD"], "k1batch-trace-lanes"), text=True)
    parts = (part.splitlines() for part in text.split("routine ")[1:])
    routines = defaultdict(list)  # For each size.
    for name, *lines in parts:
        routines[tuple(name.split())].append([line.split() for line in lines])
    return routines


def ranges(kind):
    """The width of a kind of value's limbs, and the range of each."""
    if kind == "words":
        return 64, [(0, 2**64 - 1)] * 4
    if kind in ("scalars", "folded"):
        return 29, [(0, 2**29 - 1)] * 8 + [(0, 2**24 - 1 if kind == "scalars" else 2**34)]
    if kind == "field52x0":
        return 52, [(0, 2**64 - 1)] * 4 + [(0, 2**50 - 1)]
    if kind == "factor":
        return 52, [(0, 2**64 - 1)] * 5
    if kind.startswith("roughx"):
        most = int(kind.removeprefix("roughx")) << 56
        return 52, [(-most, most)] * 5
    if kind.startswith("field52x"):
        return 52, [(0, int(kind.removeprefix("field52x")) << 52)] * 5
    most = int(kind.removeprefix("field43x")) << 43
    return 43, [(-most, most)] * 6


class Value:
    def __init__(self, bits, limbs):
        self.parts = [(limb, 1 << bits * i) for i, limb in enumerate(limbs)]

    def __call__(self):
        return sum(limb * weight for limb, weight in self.parts)


class Words:
    """Words of 64 bits, and the doubles that only pass integers to and from them."""

    def __init__(self):
        self.forms = Forms([])
        self.multiply = self.forms.multiply

    def unknown(self, low, high):
        return self.forms.unknown(low, high)

    def split(self, a, bits):
        return self.forms.split(a, bits)

    def low(self, a, bits):
        return self.split(a, bits)[1]

    def constant(self, text):
        return int(float.fromhex(text)) if "p" in text else int(text)

    def counted(self, kind, limbs):
        cut = {"field52x0": 4, "factor": 5}.get(kind, 0)
        return [self.low(x, 52) for x in limbs[:cut]] + limbs[cut:]

    def fits(self, kind, limbs):
        return all(self.is_within(x, *b) for x, b in zip(limbs, ranges(kind)[1], strict=True))

    def is_within(self, a, low, high):
        return low <= Form.of(a).low and Form.of(a).high <= high

    def run(self, name, op, a, b=None):
        if op == "convert":
            expect(self.is_within(a, 0, 2**52 - 1))
            return a
        if op == "narrow":
            return self.multiply(self.low(a, 32), self.low(b, 32))
        if op == "low" and b == 2**51:
            return self.low(a, 1) * b
        if op in ("low", "high"):
            product = self.multiply(self.low(a, 52), self.low(b, 52))
            return self.forms.split(product, 52)[op == "low"]
        if op in ("add", "sub", "mul"):
            exact = a * b if op == "mul" else a + b if op == "add" else a - b
            if name.startswith("%w"):
                return self.low(self.forms.tightened(exact) if op == "sub" else exact, 64)
            expect(self.is_within(exact, -(2**53), 2**53))
            return exact
        if op == "shr":
            return self.split(a, b)[0]
        if op == "shl":
            return self.low(a, 64 - b) * (1 << b)
        if op == "or":
            return self.forms.either(a, b)
        expect(op == "and" and b & (b + 1) == 0)
        return self.low(a, b.bit_length())

    def conclude(self, result, truth, modulus, least):
        if not least:
            return expect(all(k % modulus == 0 for k in Form.of(result - truth).terms.values()))
        is_congruent = self.forms.is_zero_mod(result - truth, modulus)
        return expect(self.holds(z3.And(is_congruent, Form.of(result).smt < modulus)))

    def holds(self, goal):
        solver = z3.SolverFor("QF_LIA")
        solver.set(timeout=20_000)
        solver.add(*self.forms.facts)
        return solver.check(z3.Not(goal)) == z3.unsat


class Bits(Words):
    """Words whose bits only move. Each bit is an unknown, so every cut is exact."""

    def unknown(self, _, high):
        return sum(self.forms.unknown(0, 1) * (1 << i) for i in range(high.bit_length()))

    def split(self, a, bits):
        parts = [(self.forms.unknowns[name], k) for name, k in Form.of(a).terms.items()]
        below = sum(bit * (k % (1 << bits)) for bit, k in parts)
        expect(self.is_within(below, 0, (1 << bits) - 1))
        return sum(bit * (k >> bits) for bit, k in parts), below


class Signed(Words):
    """Words in two's complement. A sum stands for its low 64 bits until it is shifted right."""

    def run(self, name, op, a, b=None):
        if op in ("add", "sub", "shl"):
            return a * (1 << b) if op == "shl" else a + b if op == "add" else a - b
        if op in ("shr", "sar"):
            least = 0 if op == "shr" else -(2**63)
            expect(self.is_within(a, least, least + 2**64 - 1))
            return self.split(a, b)[0]
        return super().run(name, op, a, b)


class Hasty(Signed):
    """And flags: lists of pairs of words, which have a bit wherever the two of a pair differ."""

    def flags(self, a):
        pairs = a if isinstance(a, list) else [(a, 0)]
        expect(all(self.is_within(x, -(2**63), 2**63 - 1) for pair in pairs for x in pair))
        return pairs

    def run(self, name, op, a, b=None):
        if op == "xor":
            return [(a, b)]
        if op == "or":
            return self.flags(a) + self.flags(b)
        if op == "shr":
            return [(self.split(x, b)[0], self.split(y, b)[0]) for x, y in self.flags(a)]
        return super().run(name, op, a, b)

    def assume_zero(self, a):
        self.forms.facts += [Form.of(x - y).smt == 0 for x, y in a]

    def fits(self, kind, limbs):
        """Of the other limbs only the low bits count."""
        top = Form.of(limbs[4]).smt
        return kind == "factor" or self.holds(z3.And(top >= 0, top <= ranges(kind)[1][4][1]))

    def conclude(self, result, truth, *_):
        expect(self.holds(Form.of(result - truth).smt == 0))


class Doubles:
    fits = Words.fits

    def unknown(self, _, most):
        return Double.unknown(most)

    def multiply(self, a, b):
        return a * b

    def constant(self, text):
        return Double.of(float.fromhex(text))

    def counted(self, _, limbs):
        return limbs

    def is_within(self, a, _, most):
        return a.grain.denominator == 1 and a.sizes()[1] <= most

    def run(self, _, op, a, b, c=None):
        return (a * b + c if op == "fused" else a + b if op == "add" else a - b).rounded()

    def conclude(self, result, truth, *_):
        """Every unknown is a fraction over a power of two, and 2 has an inverse mod p."""
        expect(all(Fraction(k).numerator % P == 0 for k in (result - truth).terms.values()))


def prove(field, name, lines):
    modulus = N if field == "scalars" else P
    least = name == ("reduced" if field == "scalars" else "to_words")  # Below the modulus.
    if least:
        machine = Words()
    elif name.endswith("_words"):
        machine = Bits()
    elif field == "rough":
        machine = Hasty() if name == "carry" else Signed()
    else:
        machine = Doubles() if field == "avx2" else Words()
    values, inputs = {}, []

    def value(text):
        return values[text] if text[0] == "%" else machine.constant(text)

    def times(a, b):
        return sum(machine.multiply(x, y) * (u * v) for x, u in a.parts for y, v in b.parts)

    for first, second, *rest in lines:
        if first in ("input", "output"):
            bits, bounds = ranges(second)
            if first == "input":
                values.update(zip(rest, (machine.unknown(*b) for b in bounds), strict=True))
            else:
                expect(second == "words" or machine.fits(second, list(map(value, rest))))
            inputs.append(Value(bits, machine.counted(second, list(map(value, rest)))))
        elif first == "zero":
            machine.assume_zero(value(second))
        elif second != "unknown":
            values[first] = machine.run(first, second, *map(value, rest))
    result = inputs.pop()
    machine.conclude(result(), TRUTHS[name](times, *inputs), modulus, least)


def mutants(lines):
    """Each instruction in turn loses a term or a carry, or has the wrong sign, half or shift."""
    swaps = {"sub": "add", "low": "high", "high": "low"}
    for place, (first, op, *x) in enumerate(lines):
        if op in swaps:
            wrong = [swaps[op], *x]
        elif op == "add":
            wrong = ["add", x[0], "0" if first.startswith("%w") else "0x0p0"]
        elif op == "fused":
            wrong = ["fused", x[0], "0x0p0", x[2]]
        elif op in ("shr", "sar"):
            wrong = [op, x[0], "64"]
        elif op == "xor":
            wrong = [op, x[0], x[0]]
        else:
            continue
        yield first, [*lines[:place], [first, *wrong], *lines[place + 1 :]]


ROUTINES = read_routines()


class Lanes(unittest.TestCase):
    def test_each_operation_keeps_its_bounds_and_its_congruence(self):
        self.assertEqual({name for _, name in ROUTINES}, set(TRUTHS))
        self.assertGreater(len(ROUTINES["ifma", "add"]), 5)
        for (field, name), sizes in ROUTINES.items():
            for lines in sizes:
                with self.subTest(name, field=field, kinds=[x[1] for x in lines if "put" in x[0]]):
                    prove(field, name, lines)
        print(sum(map(len, ROUTINES.values())), "operations and sizes are proved")

    def test_no_proof_survives_a_wrong_instruction(self):
        for (field, name), (*_, lines) in ROUTINES.items():
            every = list(mutants(lines))
            chosen = every[:: 1 + len(every) // 40]
            self.assertTrue(chosen or name in ("first", "second", "times_eight"))
            for line, mutant in chosen:
                with self.subTest(name, field=field, line=line):
                    self.assertRaises((Refuted, NotImplementedError), prove, field, name, mutant)
            print(f"{field} {name}: each of {len(chosen)} mutants fails the proof")

    def test_no_proof_survives_a_looser_input(self):
        lines = ROUTINES["avx2", "product_minus_product"][0]
        looser = [[first, "field43x5" if first == "input" else op, *x] for first, op, *x in lines]
        self.assertRaises(Refuted, prove, "avx2", "product_minus_product", looser)


if __name__ == "__main__":
    unittest.main()
