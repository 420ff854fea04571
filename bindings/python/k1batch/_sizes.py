"""The sizes that values state for themselves, by which a fixed-string array's padding is told."""

import numpy as np

from k1batch._columns import Bytes, Sizes


def _byte(rows: Bytes, place: Sizes | int) -> Sizes:
    found: Bytes = rows[np.arange(len(rows)), np.minimum(place, rows.shape[1] - 1)]
    return found.astype(np.int64)


def of_key(rows: Bytes) -> Sizes | int:
    return 33 if rows.shape[1] <= 33 else np.where(rows[:, 0] < 4, 33, 65)


def of_der(rows: Bytes) -> Sizes:
    return 2 + _byte(rows, 1) % 0x80


def of_message(rows: Bytes) -> int:
    width: int = rows.shape[1]
    if width != 32 and not rows[:, -1].all():
        raise ValueError(
            "messages: a fixed-string array does not tell a short message from one that ends in "
            "zeros: pass an object array, or uint8 of shape (rows, bytes)"
        )
    return width


def of_transaction(rows: Bytes) -> Sizes:
    header = (rows[:, 0] < 0x80).astype(np.int64)  # After the type, if there is one.
    first = _byte(rows, header)
    digits = np.clip(first - 0xF7, 0, 4)
    size = np.where(digits == 0, np.maximum(first - 0xC0, 0), 0)
    for i in range(1, 5):
        size = np.where(i <= digits, size * 256 + _byte(rows, header + i), size)
    total: Sizes = header + 1 + digits + size
    return total
