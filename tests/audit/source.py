"""The code that the audits cover, and the masks in it.

A mask stands where code for one row would branch. So the audits treat it as a condition.
"""

import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("math", "cuda", "cpu")


def headers() -> list[Path]:
    """Relative to the root. The intrinsics have no branch, and not every CPU can run them."""
    files = [file for each in FOLDERS for file in (ROOT / each).rglob("*.h")]
    return sorted(file.relative_to(ROOT) for file in files if not file.match("*_instructions.h"))


def argument(text: str, start: int, index: int) -> tuple[int, int]:
    """Where that argument starts and ends, of the call whose first one is at `start`."""
    depth = 0
    for at, character in enumerate(text[start:], start):
        if depth == 0 and character in ",)":
            if index == 0:
                return at - len(text[start:at].lstrip()), at
            index, start = index - 1, at + 1
        depth += (character in "([{") - (character in ")]}")
    raise ValueError("the call does not end")


def masks(text: str, function: str) -> Iterator[tuple[int, int]]:
    """Where the mask of each call of `rule` or `update` starts and ends."""
    call, index = {"rule": (r"\.rule\(", 0), "update": (r"^ +update\(", 1)}[function]
    for match in re.finditer(call, text, re.MULTILINE):
        yield argument(text, match.end(), index)
