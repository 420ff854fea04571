"""What the calls return and raise."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Error(RuntimeError):
    """The work did not run, so there are no verdicts. It never means a bad signature."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)
        self.status = status
        """The k1b_status of k1batch.h."""

    def __str__(self) -> str:
        return str(self.args[0])


class Reason(IntEnum):
    """Why a transaction has no sender."""

    NONE = 0
    MALFORMED = 1
    UNKNOWN_TYPE = 2
    """After a fork it may be a good transaction."""
    WRONG_CHAIN = 3
    BAD_SIGNATURE = 4
    TOO_LARGE = 5
    HIGH_S = 6
    """Blocks from before Homestead allow it: pass high_s="accept" for those."""


class _Rows:
    def __bool__(self) -> bool:
        raise TypeError("a result has a verdict for each row: use .valid.all() or .valid.any()")


@dataclass(frozen=True, eq=False)
class Recovered(_Rows):
    """An invalid row's address and key are zeros."""

    valid: NDArray[np.bool_]
    addresses: NDArray[np.uint8]
    """Of shape (n, 20)."""
    pubkeys: NDArray[np.uint8] | None
    """Of shape (n, 65), if they were asked for."""


@dataclass(frozen=True, eq=False)
class Senders(_Rows):
    """An invalid row's address is zeros."""

    valid: NDArray[np.bool_]
    addresses: NDArray[np.uint8]
    """Of shape (n, 20)."""
    reasons: NDArray[np.uint8]
    """Values of Reason."""


@dataclass(frozen=True)
class Info:
    backend: str
    """Where large calls go now: "cuda", "cpu" or "reference"."""
    device_name: str
    device_status: str
    """Why the GPU is not in use, or how it last failed, or "ok"."""
    threads: int
    gpu_rows: int
    cpu_rows: int
    device_faults: int
    cpu_engine: str
    """What judges rows on the CPU: "ifma", "avx2" or "libsecp256k1"."""
    cpu_faults: int
    """Rows that failed its self-check, and went to libsecp256k1."""
