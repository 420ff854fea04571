"""Drops each check under cuda/ in turn, and expects a failing test. scripts/mutate runs this.

plant FOLDER   rewrites a copy of the source, so that MUTANT=n in the environment drops check n
run PROGRAM    runs that copy's host tests once for each mutant
"""

import itertools
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CUDA = Path(__file__).parents[2] / "cuda"

# Every early exit is a check, which its mutant never takes. Each of the other conditions has two
# mutants: never and always.
EARLY_EXIT = r"\bif \((.*?)\) (?:return|continue)\b"
CONDITIONS = {
    "uint.h": [r"return (subtract_from\(difference, m\) != 0) \?"],
    "fold.h": [r"return (\(carries \| borrows\) != 0);"],
    "point.h": [r"return (a\.y == b\.y) \?", r"if \((negative)\)"],
    "generator.h": [r"negate = (is_high\(k\));", r"negative = (value > .*);"],
    "conclusion.h": [r"return (is_odd\(y\) == \(problem\.parity != 0\)) \?"],
}

# By file and condition: why dropping it cannot change a result.
SURVIVORS = {
    ("generator.h", "j == 1"): "the first entry is computed again, to the same value",
    ("conclusion.h", "problem.goal == Goal::kXModN"): "sum_y is 0 then, which passes as even",
    ("paired.h", "i < low"): "the digit is zero there, so the addition is dropped",
}

SWITCH = """
#include <cstdlib>
inline bool is_mutant(int number) {
  static const int chosen = std::atoi(std::getenv("MUTANT"));
  return number == chosen;
}
"""
TESTS = "-Faults.*:*Fork*:*Threads*:*Auto*:*/cpu:ConstructedRows.*"


def sites():
    """(file, text, start, end, forced values) of each condition, from the end of each file."""
    files = sorted(CUDA.rglob("*.h"))
    assert set(CONDITIONS) <= {file.name for file in files}, "a file of CONDITIONS is gone"
    for file in files:
        text = file.read_text()
        spans = [(*match.span(1), ["false"]) for match in re.finditer(EARLY_EXIT, text)]
        for pattern in CONDITIONS.get(file.name, []):
            spans.append((*re.search(pattern, text).span(1), ["false", "true"]))
        for span in sorted(spans, reverse=True):
            yield file.relative_to(CUDA), text, *span


def plant(folder):
    numbers = itertools.count()
    for name, _, start, end, values in sites():
        file = folder / "cuda" / name
        text = file.read_text()
        switches = "".join(f"is_mutant({next(numbers)}) ? {value} : " for value in values)
        file.write_text(f"{text[:start]}({switches}({text[start:end]})){text[end:]}")
    with next((folder / "cuda").rglob("portable.h")).open("a") as portable:
        portable.write(SWITCH)


def passes(program, mutant):
    command = [program, "--gtest_fail_fast", f"--gtest_filter={TESTS}"]
    environment = {**os.environ, "MUTANT": str(mutant)}
    return (
        subprocess.run(command, env=environment, capture_output=True, check=False).returncode == 0
    )


def run(program):
    if not passes(program, -1):
        return "the tests fail without any mutation"
    mutants = [site for *site, values in sites() for _ in values]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda number: passes(program, number), range(len(mutants))))
    print(f"{len(mutants)} checks dropped, {passed.count(False)} killed")
    unexplained = False
    for (name, text, start, end), survived in zip(mutants, passed, strict=True):
        if survived:
            reason = SURVIVORS.get((name.name, text[start:end]))
            unexplained |= reason is None
            line = text.count("\n", 0, start) + 1
            print(f"cuda/{name}:{line}: {text[start:end]}: {reason or 'UNEXPLAINED'}")
    return unexplained


if __name__ == "__main__":
    sys.exit({"plant": plant, "run": run}[sys.argv[1]](Path(sys.argv[2])))
