"""The project's own formulas, traced over symbols, equal the affine group law."""

import math
import operator
import os
import subprocess
import unittest
from functools import cache
from pathlib import Path

from forms import Refuted, expect
from functions import SYMBOLS, Function
from group_law import add, times
from source import BETA

OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
}
ONE, TWO, KEY = ((SYMBOLS[f"x{i}"], SYMBOLS[f"y{i}"]) for i in (1, 2, 3))
SUM = add(ONE, TWO)


def read_traces():
    text = subprocess.check_output(Path(os.environ["BUILD"], "k1batch-trace-formulas"), text=True)
    parts = (part.splitlines() for part in text.split("formula ")[1:])
    return {name: [line.split() for line in lines] for name, *lines in parts}


def evaluate(trace, target=SUM[0], with_comparisons=True):
    """The outputs by name. Each comparison that came out equal must do so for all inputs."""
    values, outputs = {}, {}

    def value(name):
        return values[name] if name[0] == "%" else Function(int(name, 16))

    for first, second, *rest in trace:
        if first == "output":
            outputs[second] = value(rest[0])
        elif first == "equal":
            expect(not with_comparisons or value(second) == value(rest[0]))
        elif second == "symbol":
            values[first] = target if rest[0] == "target" else SYMBOLS[rest[0]]
        else:
            values[first] = OPERATIONS[second](*map(value, rest))
    return outputs


def expect_point(outputs, name, point):
    x, y, z = (outputs[f"{name}.{part}"] for part in "xyz")
    expect(z != 0 and x == point[0] * z * z and y == point[1] * z * z * z)


def gives(point):
    return lambda trace: expect_point(evaluate(trace), "sum", point)


@cache
def multiple(name):
    """w^turns * (a + b*w) times the first point."""
    a, b, turns = map(int, name.split(","))
    x, y = add(times(a, ONE), times(b, (ONE[0] * BETA, ONE[1])))
    return x * BETA**turns, y


def fills_the_table(trace):
    outputs = evaluate(trace)
    names = {name[:-2] for name in outputs}
    expect(len(names) == 33)
    for name in sorted(names):
        expect_point(outputs, name, multiple(name))


def is_link_of(point, root):
    """The lanes are as cpu/spread/chain.h has them, for a chain from the key."""

    def claim(trace):
        lanes = evaluate(trace)
        y, z, t = (lanes[f"lane{i}"] for i in (0, 2, 3))
        expect(z != 0 and y * KEY[1] == point[1] * z and t * KEY[1] * KEY[1] == z * 63)
        expect(all(lanes[f"lane{4 + i}"] == point[0] * z * BETA**i for i in range(3)))
        expect(lanes["lane7"] == root)

    return claim


def concludes(*names):
    """If the target is the sum's x, these fractions are the values that they are named for."""

    def claim(trace):
        outputs = evaluate(trace)
        for name in names:
            truth = {"key_y": KEY[1], "sum_x": SUM[0], "sum_y": SUM[1]}[name]
            expect(outputs["denominator"] != 0 and outputs[name] == truth * outputs["denominator"])

    return claim


def solves(*names):
    """And for any other target key_y is another value: it is linear in the target, and not flat."""

    def claim(trace):
        concludes(*names)(trace)
        at_1, at_t = (evaluate(trace, SUM[0] + step, False) for step in (1, SYMBOLS["t"]))
        slope = at_1["key_y"] / at_1["denominator"] - KEY[1]
        expect(
            slope != 0 and at_t["key_y"] == (KEY[1] + slope * SYMBOLS["t"]) * at_t["denominator"]
        )

    return claim


COMPLETE = ("complete", "complete_mixed", "complete_across")
CLAIMS = {
    "twice": gives(add(ONE, ONE)),
    "add_distinct": gives(SUM),
    "xyzz_add_distinct": gives(SUM),
    "add": gives(SUM),
    "add_equal": gives(add(ONE, ONE)),
    "add_affine": gives(SUM),
    **dict.fromkeys(COMPLETE, gives(SUM)),
    **dict.fromkeys((f"{name}_equal" for name in COMPLETE), gives(add(ONE, ONE))),
    "root_of_minus_3": gives(multiple("1,2,0")),
    "first_link": is_link_of(KEY, KEY[1] * KEY[1]),
    "double_link": is_link_of(add(ONE, ONE), math.prod([SYMBOLS["t"]] * 3, start=SYMBOLS["t"])),
    "table": fills_the_table,
    "scaled_key": gives(ONE),
    "root_free_x": solves("key_y"),
    "root_free_xy": solves("key_y", "sum_y"),
    "with_root_xy": concludes("key_y", "sum_y"),
    "with_root_output": concludes("sum_x", "sum_y"),
}
TRACES = read_traces()


def signs_that_count(trace):
    """The places of the sums and differences that an output or a comparison depends on."""
    needed = set()
    for place, (first, second, *rest) in reversed(list(enumerate(trace))):
        if first in ("output", "equal") or first in needed:
            needed |= {second, *rest}
            if second in ("add", "sub"):
                yield place


class Formulas(unittest.TestCase):
    def test_each_is_the_group_law(self):
        self.assertEqual(list(TRACES), list(CLAIMS))
        for name, claim in CLAIMS.items():
            with self.subTest(name):
                claim(TRACES[name])

    def test_no_proof_survives_a_wrong_sign(self):
        for name, claim in CLAIMS.items():
            trace = TRACES[name]
            places = list(signs_that_count(trace))
            self.assertTrue(places)
            for place in places:
                first, sign, *rest = trace[place]
                wrong = [first, "sub" if sign == "add" else "add", *rest]
                with self.subTest(name, line=first), self.assertRaises(Refuted):
                    claim([*trace[:place], wrong, *trace[place + 1 :]])
            print(f"{name}: each of {len(places)} wrong signs fails the proof")


if __name__ == "__main__":
    unittest.main()
