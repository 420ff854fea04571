"""Rows of one width that lie evenly, but in several buffers."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Each run costs one more call of the library. Where they are shorter than this on average, it is
# quicker to gather their rows into one buffer.
SHORTEST_RUN = 16384


class Runs:
    """It stands for the matrix that these would make, one below the other."""

    def __init__(self, matrices: list[NDArray[np.uint8]]) -> None:
        self.matrices = matrices
        self.starts = [0, *accumulate(map(len, matrices))]
        self.shape = self.starts[-1], matrices[0].shape[1]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> NDArray[np.uint8]:
        """Needs rows that are all in one run."""
        run = bisect_right(self.starts, rows.start) - 1
        return self.matrices[run][rows.start - self.starts[run] : rows.stop - self.starts[run]]


def call_in_runs(function: Callable[..., None], *arguments: NDArray[Any] | Runs | int) -> None:
    """Calls it on each stretch of rows in which no column starts a run. An int is not a column."""
    cuts = sorted({start for each in arguments if isinstance(each, Runs) for start in each.starts})
    if not cuts:
        function(*arguments)
    for first, last in pairwise(cuts):
        function(*(each if isinstance(each, int) else each[first:last] for each in arguments))
