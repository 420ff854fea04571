"""The constants, as the device code spells them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def constant(file, name, index=0):
    """A hexadecimal constant, among those that follow the first mention of a name."""
    text = (ROOT / file).read_text()
    return int(re.findall(r'from_hex(?:<\d>)?\("(\w+)"\)', text[text.index(name) :])[index], 16)


P = constant("math/field.h", "field_prime")
N = constant("math/integers/scalar.h", "group_order")
BETA = constant("math/curve/multiples.h", "kOnce")
