"""Inputs that strain the carries. They find what a mutant gets wrong; no proof rests on them."""

from math import isqrt

TOP = 1 << 256
P = TOP - 2**32 - 977
N = TOP - 0x14551231950B75FC4402DA1732FC9BEBF
ONES = 2**32 - 1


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


def wide_pair(rng):
    a = wide(rng, P)
    return a, rng.choice([wide(rng, P), (a - wide(rng, P)) % TOP**2])
