"""The constants of k1batch.h, by the words that stand for them."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")

MAX_MESSAGE_SIZE = 65536
BACKENDS = {"auto": 0, "cuda": 1, "cpu": 2, "reference": 3}
ENGINES = {"best": 0, "libsecp256k1": 1, "scalar": 4, "avx2": 2, "ifma": 3}
HIGH_S = {"accept": 1, "reject": 2}
FORMS = {"block": 4, "body": 5, "list": 3}  # The loose ones.


def choose(name: str, word: str, choices: Mapping[str, T]) -> T:
    if word not in choices:
        raise ValueError(f"{name} is {word!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices[word]
