"""The columns of one call, in the forms that the C calls take."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from k1batch import _native
from k1batch._columns import (
    Bytes,
    BytesColumn,
    Column,
    Mask,
    Matrix,
    NumberColumn,
    locate,
    numbers_of,
)
from k1batch._constants import choose


class Table:
    """It checks that its columns have one length, and gathers their nulls."""

    def __init__(self, threads: int, nulls: str) -> None:
        self._threads = threads
        self._propagates = choose("nulls", nulls, {"raise": False, "propagate": True})
        self._first_name = ""
        self.count = 0
        self.nulls: Mask | None = None

    def _admit(self, name: str, count: int, nulls: Mask | None) -> None:
        if not self._first_name:
            self._first_name, self.count = name, count
        if count != self.count:
            raise ValueError(f"{name} has {count} rows, but {self._first_name} has {self.count}")
        if nulls is None:
            return
        if not self._propagates:
            raise ValueError(
                f'{name}: row {nulls.argmax()} is null: to get null for it, pass nulls="propagate"'
            )
        self.nulls = nulls if self.nulls is None else self.nulls | nulls

    def read(self, name: str, given: BytesColumn, width: int | None = None) -> Column:
        column = locate(name, given, width)
        self._admit(name, len(column), column.nulls)
        return self._from_hex(name, column) if column.is_text else column

    def _from_hex(self, name: str, text: Column) -> Column:
        spans, starts = text.spans(), np.zeros(self.count + 1, np.uint64)
        np.cumsum(spans[:, 1] // np.uint64(2), out=starts[1:])
        data = np.empty(int(starts[-1]), np.uint8)
        row = _native.from_hex(spans, self._threads, starts, data)
        if row < self.count:
            start = text[row][:24].decode(errors="replace")
            raise ValueError(f"{name}: row {row} is not whole bytes of hex. It starts {start!r}")
        return Column(spans, data, text.nulls)

    def numbers(self, name: str, given: NumberColumn) -> NDArray[Any]:
        values, nulls = numbers_of(name, given)
        self._admit(name, len(values), nulls)
        return values

    def fixed(self, column: Column, width: int) -> Matrix:
        """Rows of one width. Any other is made invalid."""
        return self._gather(column, width)[0]

    def _gather(self, column: Column, width: int) -> tuple[Matrix, bool]:
        if column.is_matrix and column.rows.shape[1] == width:
            return column.rows, True
        rows = np.empty((self.count, width), np.uint8)
        return rows, _native.gather(column.spans(), self._threads, rows) == self.count

    def hashes(self, name: str, given: BytesColumn) -> Matrix:
        """Any 32 bytes are one, so another width cannot be made invalid, and is an error."""
        column = self.read(name, given, 32)
        rows, all_fit = self._gather(column, 32)
        if not all_fit:
            sizes = column.spans()[:, 1]
            wrong = (sizes != 32) & (True if column.nulls is None else ~column.nulls)
            if wrong.any():
                row = wrong.argmax()
                raise ValueError(f"{name}: row {row} has {sizes[row]} bytes, but needs 32")
        return rows

    def from_der(self, column: Column, lax: bool) -> Bytes:
        rows = np.empty((self.count, 64), np.uint8)
        _native.from_der(column.spans(), self._threads, lax, rows)
        return rows

    def keys_and_sizes(self, column: Column) -> tuple[Matrix, Bytes]:
        if column.is_matrix:
            size = np.array([min(column.rows.shape[1], 66)], np.uint32).view(np.uint8)
            return column.rows, np.broadcast_to(size, (self.count, 4))
        keys, sizes = np.empty((self.count, 65), np.uint8), np.empty((self.count, 1), np.uint32)
        _native.gather_keys(column.spans(), self._threads, keys, sizes)
        return keys, sizes.view(np.uint8)

    def items_in(self, column: Column, form: int) -> tuple[Column, NDArray[np.int64], Mask]:
        """The transactions of each block of that form, or for 0 the authorizations of each
        transaction. Then their offsets, and which rows are null or no such thing."""
        spans, counts = column.spans(), np.empty(self.count, np.int64)
        _native.count_items(spans, self._threads, form, counts)
        if column.nulls is not None:
            counts[column.nulls] = -1
        offsets = np.zeros(self.count + 1, np.int64)
        np.cumsum(np.maximum(counts, 0), out=offsets[1:])
        found = np.empty((int(offsets[-1]), 2), np.uint64)
        if _native.find_items(spans, self._threads, form, offsets, found) < self.count:
            raise ValueError(f"{self._first_name}: its bytes have changed during the call")
        return Column(found, column), offsets, counts < 0

    def blank_nulls(self, *outputs: Bytes) -> Mask:
        """A null row is never valid, whatever lies under its nulls. Returns which are null."""
        if self.nulls is None:
            return np.zeros(self.count, np.bool_)
        for output in outputs:
            output[self.nulls] = 0
        return self.nulls


def small_numbers(values: NDArray[Any]) -> Bytes:
    """One byte a row. A number that does not fit becomes one that is just as invalid."""
    if values.dtype != np.uint8 and (values.min(initial=0) < 0 or values.max(initial=0) > 127):
        values = np.where((values >= 0) & (values < 127), values, 127)
    return np.ascontiguousarray(values, np.uint8)[:, np.newaxis]
