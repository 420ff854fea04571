"""The scalar field, on each path and for all inputs: in plain C++, and in both assemblies."""

import os
import subprocess
import unittest
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

import z3
from edge_values import P
from forms import Form, Forms, Refuted
from inline_assembly import X86, Aarch64, read_statements

ASSEMBLIES = {
    "mulx": (X86, read_statements("cpu/scalar/mulx_words.h")),
    "aarch64": (Aarch64, read_statements("cpu/scalar/aarch64_words.h")),
}

# What the result is congruent to, and by what factor it is to be multiplied first.
TRUTHS = {
    "add": (lambda _, a, b: whole(a) + whole(b), 1),
    "subtract": (lambda _, a, b: whole(a) - whole(b), 1),
    "negate": (lambda _, a, b: whole(a) * -1, 1),
    "half": (lambda _, a, b: whole(a), 2),
    "product": (lambda times, a, b: times(a, b), 1),
    "square": (lambda times, a, b: times(a, a), 1),
    "least": (lambda _, a, b: whole(a), 1),
}
ANSWERS = {
    "is_zero": lambda a: z3.Or(a == 0, a == P),
    "is_odd": lambda a: z3.If(a < P, a, a - P) % 2 == 1,
}


def whole(words):
    return sum(word * (1 << 64 * i) for i, word in enumerate(words))


def read_paths():
    text = subprocess.check_output(Path(os.environ["BUILD"], "k1batch-trace-words"), text=True)
    paths = defaultdict(list)
    for name, *lines in (part.splitlines() for part in text.split("path ")[1:]):
        paths[tuple(name.split())].append([line.split() for line in lines])
    return paths


class AnyOf:
    """An or of words whose bits may overlap. It is 0 only if their sum is, and has no other use."""

    def __init__(self, *words):
        self.total = sum(word.total if isinstance(word, AnyOf) else word for word in words)


class Mask:
    """0 - bit. Its only use is in an and with a constant."""

    def __init__(self, bit):
        self.bit = bit


def compute(forms, bits, op, a, b):
    if (op, a, bits) == ("sub", 0, 64) and Form.of(b).high <= 1:
        return Mask(b)
    if op == "or":
        try:
            return AnyOf(a, b) if isinstance(a, AnyOf) else forms.either(a, b)
        except NotImplementedError:
            return AnyOf(a, b)
    if op == "and":
        return a.bit * b if isinstance(a, Mask) else forms.both(a, b)
    if op == "shr":
        return forms.split(a, b)[0]
    if op == "shl":
        return forms.split(a, bits - b)[1] * (1 << b)
    exact = forms.multiply(a, b) if op == "mul" else {"add": a + b, "sub": a - b}[op]
    return forms.split(exact, bits)[1]


def claim_of(name, lines, machine=None, statements=None):
    """The path's forms, and a solver that looks for a case in which it is wrong."""
    forms, values, variables, numbers = Forms([]), {}, {}, []

    def value(text):
        return values[text] if text[0] == "%" else int(text)

    def times(a, b):
        return whole([whole([forms.multiply(x, y) for y in b]) for x in a])

    for first, *rest in lines:
        if first in ("input", "output", "answer"):
            numbers.append(list(map(value, rest)))
        elif first in ("zero", "nonzero"):
            tested = Form.of(AnyOf(value(rest[0])).total)
            forms.facts.append((tested.smt == 0) == (first == "zero"))
        elif first == "bind":
            variables[rest[0]] = value(rest[1])
        elif first == "call":
            machine(forms, statements[rest[0]], variables)
        elif rest[0] == "read":
            values[first] = variables.pop(rest[1], None)
        elif rest[0] == "unknown":
            values[first] = forms.unknown(0, 2**64 - 1)
        else:
            bits = {"w": 64, "d": 128}[first[1]]
            values[first] = compute(forms, bits, rest[0], *map(value, rest[1:]))
    a, b, result = numbers
    if name in ANSWERS:
        goal = ANSWERS[name](whole(a).smt) == bool(result[0])
    else:
        truth, factor = TRUTHS[name]
        goal = forms.is_zero_mod(whole(result) * factor - truth(times, a, b), P)
        goal = z3.And(goal, whole(result).smt < P) if name == "least" else goal
    solver = z3.SolverFor("QF_LIA")
    solver.set(timeout=60_000)
    solver.add(*forms.facts, z3.Not(goal))
    return forms, solver


def is_refuted(name, paths, *assembly):
    """A search of its own can take the solver minutes, so it first tries inputs at the edges."""
    random = Random(1)
    try:
        claims = [claim_of(name, lines, *assembly) for lines in paths]
    except Refuted:
        return True
    for _ in range(300):
        inputs = [random.choice([0, 2**63, 2**64 - 1, random.getrandbits(64)]) for _ in range(8)]
        if claims[0][1].check(*claims[0][0].pinned_to(inputs)) == z3.sat:
            return True
    return any(solver.check() == z3.sat for _, solver in claims)


def wrong_statements(statement):
    """Each instruction is left out, or loses its carry, or each early output is no longer so."""
    careless = {"adc": "add", "sbb": "sub", "adcs": "adds", "sbcs": "subs", "umulh": "mul"}
    code = statement.instructions
    for place, (name, *operands) in enumerate(code):
        yield replace(statement, instructions=code[:place] + code[place + 1 :])
        if name in careless:
            wrong = (careless[name], *operands)
            yield replace(statement, instructions=(*code[:place], wrong, *code[place + 1 :]))
    late = {name: (c.replace("&", ""), x) for name, (c, x) in statement.operands.items()}
    if statement.clobbers:
        yield replace(statement, operands=late)
        yield replace(statement, clobbers=())


PATHS = read_paths()


class Proofs(unittest.TestCase):
    def test_each_path_of_each_operation(self):
        for name in (*TRUTHS, *ANSWERS):
            self.assertGreater(len(PATHS["calls", name]), 1)
            for words in ("plain", *ASSEMBLIES):
                for lines in PATHS["plain" if words == "plain" else "calls", name]:
                    with self.subTest(name, words=words):
                        _, solver = claim_of(name, lines, *ASSEMBLIES.get(words, ()))
                        self.assertEqual(solver.check(), z3.unsat)


class Mutants(unittest.TestCase):
    def test_no_proof_survives_wrong_assembly(self):
        users = {"add": "add", "subtract": "subtract"}
        for words, (machine, statements) in ASSEMBLIES.items():
            count = 0
            for function, statement in statements.items():
                name = users.get(function, "square")
                for wrong in wrong_statements(statement):
                    count += 1
                    with self.subTest(function, words=words, wrong=wrong.instructions):
                        mutant = {**statements, function: wrong}
                        self.assertTrue(is_refuted(name, PATHS["calls", name], machine, mutant))
            print(f"{words}: each of {count} mutants fails the proof")

    def test_no_proof_survives_the_loss_of_a_rare_path(self):
        for name in (*TRUTHS, *ANSWERS):
            usual, *_ = PATHS["plain", name]
            with self.subTest(name):
                self.assertTrue(is_refuted(name, [[x for x in usual if x[0] != "zero"]]))


if __name__ == "__main__":
    unittest.main()
