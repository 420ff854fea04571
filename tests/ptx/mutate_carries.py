"""Drops each carry flag of the probes' PTX in turn, and expects the specs' inputs to show it.

Usage: mutate_carries.py PROBES_PTX
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from interpreter import parse, run
from ranges import carries_that_are_zero
from specs import counterexample
from survivors import reason_for

KERNELS = parse(Path(sys.argv[1]).read_text())
ALWAYS_ZERO = {name: carries_that_are_zero(code) for name, code in KERNELS.items()}


def reaches_the_output(code, start):
    """Whether anything that is stored, or that decides a branch, depends on this instruction."""
    tainted = set()
    for index, each in enumerate(code[start:], start):
        flag = f"flag of {each.statement}"
        if each.name[0] == "st" or each.guard:
            if tainted & {each.guard.lstrip("!"), *each.operands}:
                return True
        elif each.operands:
            reads = {*each.operands[1:], flag if each.takes_carry() else None}
            writes = {each.operands[0], *([flag] if "cc" in each.name else [])}
            tainted = tainted | writes if index == start or tainted & reads else tainted - writes
    return False


def fate(mutant):
    name, index = mutant
    code = KERNELS[name]
    if not reaches_the_output(code, index):
        return "harmless: the result is never used, and ptxas removes the instruction"
    if index in ALWAYS_ZERO[name]:
        return "harmless: the ranges of the operands prove that the carry is 0"
    if counterexample(name, partial(run, code, dropped=index)):
        return "killed"
    statement = code[index].statement
    chain = [i for i, each in enumerate(code) if each.statement == statement]
    statements = max(each.statement for each in code)
    place = (name, statement, statement - statements - 1, chain.index(index))
    reason = reason_for(name, place[2], place[3])
    return (
        f"harmless: {reason}"
        if reason
        else "UNEXPLAINED: {}, statement {} ({}), word {}".format(*place)
    )


def main():
    for name, code in KERNELS.items():
        if counterexample(name, partial(run, code)):
            return f"{name} fails without any mutation"
    mutants = [
        (name, index)
        for name, code in KERNELS.items()
        for index, each in enumerate(code)
        if each.takes_carry()
    ]
    with ProcessPoolExecutor() as pool:
        fates = Counter(pool.map(fate, mutants, chunksize=8))
    print(f"{len(mutants)} carry flags dropped")
    for text, count in fates.most_common():
        print(f"{count:5} {text}")
    return any(text.startswith("UNEXPLAINED") for text in fates)


if __name__ == "__main__":
    sys.exit(main())
