"""What each kernel of probes.cu must compute, and the proof that it does."""

from collections.abc import Callable
from dataclasses import dataclass

import edge_values as edges
import z3
from edge_values import N, P
from forms import Form, each_path
from ptx import Integers, run


def join(words):
    return sum(word * (1 << 32 * i) for i, word in enumerate(words))


def product(numbers, a, b):
    return sum(
        numbers.multiply(x, y) * (1 << 32 * (i + j))
        for i, x in enumerate(a)
        for j, y in enumerate(b)
    )


@dataclass
class Claim:
    """scale * result = truth(numbers, arguments as words), mod `modulus` unless that is 0."""

    sizes: tuple[int, ...]  # Of the arguments, in words.
    draw: Callable  # Random -> arguments that strain it
    truth: Callable
    modulus: int = 0
    scale: int = 1
    below: int = 0  # If set, the result is less than this.
    needs_below: int = 0  # If set, the claim is only for arguments less than this.
    hasty: bool = False  # If set, the claim is "right, or a count of losses has moved".

    def arguments(self, words):
        starts = [sum(self.sizes[:i]) for i in range(len(self.sizes))]
        return [words[start : start + size] for start, size in zip(starts, self.sizes, strict=True)]

    def input_size(self):
        return sum(self.sizes) + 2 * self.hasty

    def evaluate(self, code, words, numbers, dropped):
        """The result, its error, and how far each count of losses has moved."""
        output = run(code, words, numbers, dropped)
        result = join(output[:8] if self.hasty else output)
        moves = [output[8 + i] - words[i - 2] for i in range(2 * self.hasty)]
        return result, result * self.scale - self.truth(numbers, *self.arguments(words)), moves

    def holds_for(self, code, words, dropped=None):
        result, error, moves = self.evaluate(code, words, Integers(), dropped)
        right = (error % self.modulus if self.modulus else error) == 0
        return any(moves) or (right and not 0 < self.below <= result)

    def prove(self, code, dropped=None, only_for=None):
        """z3.unsat if it holds for all inputs, or for just these words; z3.sat if it may not."""

        def walk(forms):
            words = [forms.unknown(0, 2**32 - 1) for _ in range(self.input_size())]
            return words, *self.evaluate(code, words, forms, dropped)

        for forms, (words, result, error, moves) in each_path(walk):
            solver = z3.SolverFor("QF_LIA")
            solver.set(timeout=300_000)
            solver.add(*forms.facts, *(Form.of(move).smt == 0 for move in moves))
            if self.needs_below:
                solver.add(*(join(each).smt < self.needs_below for each in self.arguments(words)))
            if only_for:
                solver.add(*forms.pinned_to(only_for))
            goals = [forms.is_zero_mod(error, self.modulus)]
            if self.below:
                goals.append(Form.of(result).smt < self.below)
            if (verdict := solver.check(z3.Not(z3.And(goals)))) != z3.unsat:
                return verdict
        return z3.unsat


def one(draw, *more):
    return lambda rng: (draw(rng, *more),)


def itself(_, a):
    return join(a)


def negative(_, a):
    return -1 * join(a)


def square_and_twice(numbers, a, b):
    return product(numbers, a, a) + 2 * join(b)


def difference(_, a, b):
    return join(a) - join(b)


def field_claims():
    for mode in ("exact", "hasty"):
        for name, sizes, draw, truth, scale in [
            ("reduce", (16,), one(edges.wide, P), itself, 1),
            ("add", (8, 8), edges.pair, lambda _, a, b: join(a) + join(b), 1),
            ("subtract", (8, 8), edges.pair, difference, 1),
            ("negate", (8,), one(edges.value), negative, 1),
            ("half", (8,), one(edges.value), itself, 2),
        ]:
            yield f"{mode}_{name}", Claim(sizes, draw, truth, P, scale, hasty=mode == "hasty")


def below_n(rng):
    return edges.value(rng) % N


CLAIMS = {
    "product": Claim((8, 8), edges.pair, product),
    "square_wide": Claim((8,), edges.root, lambda numbers, a: product(numbers, a, a)),
    "square_and_twice": Claim((8, 8), edges.pair, square_and_twice),
    **dict(field_claims()),
    "hasty_difference": Claim((16, 16), edges.wide_pair, difference, P, hasty=True),
    "exact_canonical": Claim((8,), one(edges.value), itself, P, below=P),
    "scalar_reduce": Claim((16,), one(edges.wide, N), itself, N, below=N),
    "scalar_negate": Claim((8,), one(below_n), negative, N, below=N, needs_below=N),
}
