"""Reads `llvm-cov export`, and lists what no test reached under cuda/.

Counts add up over a template's instances. Left out are K1B_BOUND, which never fails, and
what only the compiler evaluates.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CUDA = Path(__file__).resolve().parents[2] / "cuda"
CODE_REGION = 0
LEFT_OUT = re.compile(r"K1B_BOUND|bound_broken|consteval|^ *constexpr ")


def is_left_out(file, line, column):
    text = file.read_text().splitlines()[line - 1]
    in_constant_condition = re.search(r"if constexpr \([^)]*$", text[: column - 1])
    return bool(LEFT_OUT.search(text) or in_constant_condition)


def main():
    branches, regions = Counter(), Counter()
    for function in json.load(sys.stdin)["data"][0]["functions"]:
        files = [Path(name) for name in function["filenames"]]
        for line, column, _, _, count, file, _, kind in function["regions"]:
            if kind == CODE_REGION:
                regions[files[file], line, column, "reached"] += count
        for line, column, _, _, true, false, file, *_ in function["branches"]:
            # A constant condition has no counts. If its function never ran, the regions show that.
            if true + false > 0:
                branches[files[file], line, column, "true"] += true
                branches[files[file], line, column, "false"] += false

    missed = 0
    for name, counts in (("regions", regions), ("branch outcomes", branches)):
        total = 0
        for (file, line, column, outcome), count in sorted(counts.items()):
            if CUDA not in file.parents or is_left_out(file, line, column):
                continue
            total += 1
            if count == 0:
                missed += 1
                print(f"{file.relative_to(CUDA.parent)}:{line}:{column}: never {outcome}")
        print(f"{total} {name} under cuda/")
    print(f"{missed} missed")
    return missed > 0 or total == 0


if __name__ == "__main__":
    sys.exit(main())
