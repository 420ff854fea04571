"""Lists what no test reaches under math/, cuda/ and cpu/. scripts/coverage runs this.

plant FOLDER    rewrites a copy of the source, so that it branches on each mask
report FOLDER   reads that copy's `llvm-cov export`

Counts add up over a template's instances. Left out are K1B_BOUND, which never fails, what
only the compiler evaluates, and the empty function that marks the start of an engine.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

from source import headers, masks

CODE_REGION = 0
LEFT_OUT = re.compile(
    r"K1B_BOUND|bound_broken|consteval|start_of_code\(\)|_t usual\(|^ *constexpr "
)


def is_left_out(file, line, column):
    text = file.read_text().splitlines()[line - 1]
    in_constant_condition = re.search(r"if constexpr \([^)]*$", text[: column - 1])
    return bool(LEFT_OUT.search(text) or in_constant_condition)


def plant(folder):
    for name in headers():
        text = (folder / name).read_text()
        for start, end in sorted([*masks(text, "rule"), *masks(text, "update")], reverse=True):
            branching = f"[](auto mask) {{ return any(mask) ? mask : mask; }}({text[start:end]})"
            text = text[:start] + branching + text[end:]
        (folder / name).write_text(text)


def report(folder):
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

    covered = {folder / name for name in headers()}
    missed = 0
    for name, counts in (("regions", regions), ("branch outcomes", branches)):
        total = 0
        for (file, line, column, outcome), count in sorted(counts.items()):
            if file not in covered or is_left_out(file, line, column):
                continue
            total += 1
            if count == 0:
                missed += 1
                print(f"{file.relative_to(folder)}:{line}: never {outcome}")
        print(f"{total} {name}")
    print(f"{missed} missed")
    return missed > 0 or total == 0


if __name__ == "__main__":
    sys.exit({"plant": plant, "report": report}[sys.argv[1]](Path(sys.argv[2]).resolve()))
