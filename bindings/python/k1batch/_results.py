"""What the calls return and raise."""

import binascii
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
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
    """Why a row is invalid or null. Those from NULL on are not among k1batch.h's."""

    NONE = 0
    MALFORMED = 1
    UNKNOWN_TYPE = 2
    """After a fork it may be a good transaction."""
    WRONG_CHAIN = 3
    BAD_SIGNATURE = 4
    TOO_LARGE = 5
    HIGH_S = 6
    """Blocks from before Homestead allow it: pass high_s="accept" for those."""
    LAST_NONCE = 7
    NULL = 128
    NOT_HEX = 129
    WRONG_SIZE = 130
    """Of a digest, a tweak or a message."""
    WRONG_TYPE = 131
    OTHER_FORM = 132
    """Another common form of the value. With errors="raise", the message names it."""


# By Reason. Any other number has none.
_WORDS = pa.array(
    [{x.value: x.name.lower().replace("_", " ") for x in Reason if x}.get(i) for i in range(256)]
)


def _bitmap(mask: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def column_of(rows: NDArray[np.uint8], valid: NDArray[np.bool_], as_hex: bool) -> pa.Array:
    count, width = rows.shape
    if not as_hex:
        return pa.Array.from_buffers(pa.binary(width), count, [_bitmap(valid), pa.py_buffer(rows)])
    text = np.empty((count, 2 + 2 * width), np.uint8)
    text[:, :2] = tuple(b"0x")
    text[:, 2:] = np.frombuffer(binascii.hexlify(rows.data), np.uint8).reshape(count, 2 * width)
    offsets = np.arange(count + 1, dtype=np.int64) * text.shape[1]
    return pa.Array.from_buffers(
        pa.large_string(), count, [_bitmap(valid), pa.py_buffer(offsets), pa.py_buffer(text)]
    )


@dataclass(frozen=True, eq=False)
class _Rows:
    valid: NDArray[np.bool_]
    """False for a null row too."""
    reasons: NDArray[np.uint8]
    """Values of Reason."""

    def __bool__(self) -> bool:
        raise TypeError("a result has a verdict for each row: use .valid.all() or .valid.any()")

    def __len__(self) -> int:
        return len(self.valid)


@dataclass(frozen=True, eq=False)
class Verdicts(_Rows):
    """What a check gives with nulls="propagate" or errors="null"."""

    nulls: NDArray[np.bool_]

    def to_arrow(self) -> pa.Array:
        """Booleans, with null for a null row."""
        return pa.array(self.valid, mask=self.nulls)


@dataclass(frozen=True, eq=False)
class _Signers(_Rows):
    addresses: NDArray[np.uint8]
    """Of shape (n, 20). An invalid row's is zeros."""

    def to_arrow(self, *, hex: bool = False) -> pa.Array:
        """The addresses as binary(20), or as text that starts with 0x. Invalid rows are null."""
        return column_of(self.addresses, self.valid, hex)


@dataclass(frozen=True, eq=False)
class Recovered(_Signers):
    pubkeys: NDArray[np.uint8] | None
    """Of shape (n, 65), if they were asked for."""

    def pubkeys_to_arrow(self, *, hex: bool = False) -> pa.Array:
        """As to_arrow, for the keys."""
        if self.pubkeys is None:
            raise ValueError("there are no keys: pass pubkeys=True to the call")
        return column_of(self.pubkeys, self.valid, hex)


@dataclass(frozen=True, eq=False)
class Senders(_Signers):
    hashes: NDArray[np.uint8] | None
    """Of shape (n, 32), if they were asked for."""

    def _columns(self, as_hex: bool) -> dict[str, pa.Array]:
        columns = {"sender": self.to_arrow(hex=as_hex), "reason": _WORDS.take(self.reasons)}
        if self.hashes is None:
            return columns
        return {"hash": column_of(self.hashes, self.reasons < Reason.NULL, as_hex)} | columns

    def to_table(self, *, hex: bool = False) -> pa.Table:
        """Each transaction's `item` of the input, `hash` if that was asked for, `sender`, and in
        words the `reason` if that is null."""
        return pa.table({"item": np.arange(len(self)), **self._columns(hex)})


@dataclass(frozen=True, eq=False)
class Groups(Senders):
    """The senders of some blocks, or the authorities of some transactions, end to end."""

    offsets: NDArray[np.int64]
    """Item i of the input has the rows from offsets[i] up to offsets[i + 1]."""
    nulls: NDArray[np.bool_]
    """For each item of the input: whether it is null, or does not decode."""
    null_reasons: NDArray[np.uint8]
    """For each item of the input: why."""

    def to_table(self, *, hex: bool = False) -> pa.Table:
        """The same, with each one's `index` within its item. An item in .nulls has one row, with
        only its reason, so that it is not lost."""
        counts = np.diff(self.offsets)
        items = np.repeat(np.arange(len(counts)), counts)
        indexes = np.arange(len(self)) - self.offsets[items]
        table = pa.table({"item": items, "index": indexes, **self._columns(hex)})
        if not self.nulls.any():
            return table
        lacking = {
            "item": np.flatnonzero(self.nulls),
            "reason": _WORDS.take(self.null_reasons[self.nulls]),
        }
        return pa.concat_tables([table, pa.table(lacking)], promote_options="default").sort_by(
            "item"
        )

    def to_lists(self, *, hex: bool = False) -> pa.Array:
        """A list for each item of the input, of what to_arrow gives. Null for those in .nulls."""
        return pa.LargeListArray.from_arrays(
            self.offsets, self.to_arrow(hex=hex), mask=pa.array(self.nulls)
        )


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
    """What judges rows on the CPU: "ifma", "avx2", "scalar" or "libsecp256k1"."""
    cpu_faults: int
    """Rows that failed its self-check, and were judged again."""
