"""What each kernel of probes.cu must compute, and the inputs that strain it."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import isqrt

TOP = 1 << 256
P = TOP - 2**32 - 977
N = TOP - 0x14551231950B75FC4402DA1732FC9BEBF
ONES = 2**32 - 1
TRIALS = 1500


def words(rng, count):
    """Words that are mostly 0, all ones, or close to those."""
    edges = [0, ONES, 1, ONES - 1, 2**31, 2**31 - 1, 977, ONES - 976]
    usual = rng.choice([0, ONES, ONES])
    choices = [usual] * rng.choice([0, 8, 40]) + edges
    return sum(rng.choice([*choices, rng.getrandbits(32)]) << 32 * i for i in range(count))


def near(rng):
    return rng.choice([-1, 1]) * rng.getrandbits(rng.choice([0, 1, 2, 10, 33, 65, 67, 97, 130]))


def value(rng):
    centre = rng.choice([0, 0, P, N, 1 << 32 * rng.randrange(8), TOP // 2])
    return rng.choice([words(rng, 8), words(rng, 8), (centre + near(rng)) % TOP])


def pair(rng):
    """Often two values whose sum or difference is an edge value itself, or wraps twice."""
    a, small = value(rng), rng.getrandbits(10)
    high, higher = TOP - 1 - rng.getrandbits(10), TOP - 1 - small
    b = rng.choice([value(rng), (value(rng) - a) % TOP, (a - value(rng)) % TOP])
    return rng.choice([(a, b)] * 6 + [(high, higher), (small, high)])


def root_of_2_64(rng):
    """A product of two of these wraps twice, and then carries out of its second word."""
    return P - 2**32 - rng.getrandbits(rng.choice([0, 1]))


def factors(rng):
    """Often two values whose product is an edge value mod p, where the last carries are."""
    a = value(rng)
    aimed = value(rng) * pow(a % P or 1, -1, P) % P
    return rng.choice(
        [(words(rng, 8), words(rng, 8)), (a, value(rng)), (a, aimed)] * 5
        + [(root_of_2_64(rng), root_of_2_64(rng))]
    )


def root(rng):
    odd = rng.getrandbits(32) | 1
    low_word_all_ones = (-pow(odd, -1, 2**32) % 2**32 << 32 | odd) << 192 | words(rng, 6)
    folds_to_2_288 = isqrt((ONES - 976 << 480) + rng.randint(-(2**481), 2**481))
    aimed = [pow(value(rng), (P + 1) // 4, P), root_of_2_64(rng), low_word_all_ones, folds_to_2_288]
    return (rng.choice([value(rng), rng.choice(aimed)]),)


def wide(rng, modulus):
    """Often with edge words in its first or second fold, or with a small residue."""
    c, high = TOP - modulus, value(rng)
    if rng.random() < 0.5:
        high = (words(rng, 12) | rng.getrandbits(1) << 384) // rng.choice([c, c % 2**128]) % TOP
    if rng.random() < 0.05:
        return rng.choice([root_of_2_64(rng) ** 2, 2**384 // c % TOP * TOP + value(rng)])
    folded = rng.choice([value(rng), words(rng, 8) - high * c // TOP * c])
    residue = rng.choice([value(rng), c + words(rng, 4), rng.randrange(3 * c)])
    aimed = [high * TOP + (folded - high * c) % TOP, high * TOP + value(rng)]
    return rng.choice([words(rng, 16), *aimed, (high * modulus + residue) % TOP**2])


@dataclass
class Spec:
    bits: int  # Of each argument.
    draw: Callable  # Random -> arguments
    holds: Callable  # (output, *arguments) -> bool


def equal(bits, draw, function):
    return Spec(bits, draw, lambda out, *x: out == function(*x))


def exact(bits, draw, function):
    return Spec(bits, draw, lambda out, *x: out < TOP and (out - function(*x)) % P == 0)


def hasty(bits, draw, function):
    """The result is right, or else a loss is counted."""
    return Spec(bits, draw, lambda out, *x: ((out % TOP - function(*x)) % P == 0) != (out >= TOP))


def chains():
    for n in (4, 8, 16):

        def two(rng, n=n):
            return words(rng, n), words(rng, n)

        yield f"add_{n}", equal(32 * n, two, lambda a, b: a + b)
        yield f"subtract_{n}", equal(32 * n, two, lambda a, b, n=n: (a - b) % 2 ** (32 * n + 32))
    for n in (1, 2, 3, 4):

        def products(x, n=n):
            r, a = x % 2 ** (64 * n), x >> 64 * n
            return r + (a >> 256) * sum(a & ONES << 64 * i for i in range(n))

        yield f"products_{n}", equal(0, lambda rng, n=n: (words(rng, 2 * n + 9),), products)

    def squares(r, a):
        return (r + sum((a >> 32 * i & ONES) ** 2 << 64 * i for i in range(8))) % TOP**2

    yield "squares", equal(512, lambda rng: (words(rng, 16), words(rng, 8)), squares)


def field_operations():
    for name, draw, function in [
        ("multiply", factors, lambda a, b: a * b),
        ("square", root, lambda a: a * a),
        ("add", pair, lambda a, b: a + b),
        ("subtract", pair, lambda a, b: a - b),
        ("half", lambda rng: (value(rng),), lambda a: a * (P + 1) // 2),
    ]:
        yield f"exact_{name}", exact(256, draw, function)
        yield f"hasty_{name}", hasty(256, draw, function)


def wide_pair(rng):
    a = wide(rng, P)
    return a, rng.choice([wide(rng, P), (a - wide(rng, P)) % TOP**2])


SPECS = {
    **dict(chains()),
    **dict(field_operations()),
    "product": equal(256, pair, lambda a, b: a * b),
    "square_wide": equal(256, root, lambda a: a * a),
    "less": equal(256, pair, lambda a, b: a < b),
    "exact_reduce": exact(512, lambda rng: (wide(rng, P),), lambda a: a),
    "exact_canonical": equal(256, lambda rng: (value(rng),), lambda a: a % P),
    "hasty_difference": hasty(512, wide_pair, lambda a, b: a - b),
    "scalar_reduce": equal(512, lambda rng: (wide(rng, N),), lambda a: a % N),
    "scalar_negate": equal(256, lambda rng: (value(rng) % N,), lambda a: -a % N),
}


@cache
def inputs(name):
    rng = random.Random(name)
    return [SPECS[name].draw(rng) for _ in range(TRIALS)]


def counterexample(name, kernel):
    """The first arguments for which kernel(input) is wrong, or None."""
    spec = SPECS[name]
    for arguments in inputs(name):
        packed = sum(each << spec.bits * i for i, each in enumerate(arguments))
        if not spec.holds(kernel(packed), *arguments):
            return [hex(each) for each in arguments]
    return None
