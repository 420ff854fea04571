"""Proves that a carry is always 0, by following the range of every register."""

from itertools import product
from math import prod

from interpreter import compute

# A register is the set of its possible values while that is small, and range(largest + 1) after.
SMALL = 64
MONOTONE = {"add", "addc", "mul", "shl", "shr", "mov", "cvt"}


def largest(values):
    return values[-1] if isinstance(values, range) else max(values)


def up_to(bound):
    return set(range(bound + 1)) if bound < SMALL else range(bound + 1)


def results(each, sources, carries, bits):
    """All that an instruction can give, before that is cut to size."""
    op, ones = each.name[0], (1 << bits) - 1
    if all(isinstance(x, set) for x in sources) and prod(map(len, sources)) <= SMALL**2:
        return {compute(each, x, carry, bits) for *x, carry in product(*sources, carries)}
    tops = [largest(x) for x in sources]
    if op in ("mad", "madc") and "lo" in each.name:
        return up_to(min(tops[0] * tops[1], ones) + tops[2] + max(carries))
    if op in MONOTONE or op in ("mad", "madc"):
        return up_to(compute(each, tops, max(carries), bits))
    return up_to(min(tops) if op == "and" else 2 * ones)


def carries_that_are_zero(code):
    """The instructions, by index, whose carry in is 0 on every input, up to the first branch."""
    registers, flag, proved = {}, {0}, set()
    for index, each in enumerate(code):
        op, args = each.name[0], each.operands
        if op in ("bra", "ret") or each.guard:
            break
        if op == "ld":
            registers.update(dict.fromkeys(args[:-1], up_to(2 ** int(each.name[-1][1:]) - 1)))
        elif op != "st":
            bits, size = each.result_bits(), 2 ** int(each.name[-1][1:])
            sources = [registers[x] if x[0] == "%" else {int(x, 0) % size} for x in args[1:]]
            if each.takes_carry() and flag == {0}:
                proved.add(index)
            found = results(each, sources, flag if each.takes_carry() else {0}, bits)
            if isinstance(found, set):
                carries, found = {x >> bits & 1 for x in found}, {x % 2**bits for x in found}
                found = found if len(found) <= SMALL else up_to(max(found))
            else:
                carries, found = {0, min(found[-1] >> bits, 1)}, up_to(min(found[-1], 2**bits - 1))
            registers[args[0]] = found
            flag = carries if "cc" in each.name else flag
    return proved
