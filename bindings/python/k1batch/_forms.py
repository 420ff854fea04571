"""Other common forms of a value. A column that is all in one is a mistake, not invalid rows.

Each function names the form of one value and its remedy, or returns None.
"""

import re
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from k1batch import _native
from k1batch._columns import Bytes, Column, Mask
from k1batch._constants import FORMS

Form: TypeAlias = str | None

# Hostile rows could fill a shorter call, and must not be able to make it raise.
FEWEST_ROWS_TO_REFUSE = 16

_HEX = re.compile(rb"(0[xX]|\\x)?[0-9a-fA-F]{32,}")


def _is_der(value: bytes) -> bool:
    return len(value) >= 8 and value[0] == 0x30 and value[1] == len(value) - 2 and value[2] == 2


def of_key(value: bytes) -> Form:
    return {
        32: "an x alone: put 02 or 03 before it, for an even or odd y",
        64: "x and y with no first byte: put 04 before it",
    }.get(len(value))


def of_x_only_key(value: bytes) -> Form:
    if len(value) == 34 and value.startswith(b"\x51\x20"):
        return "a Taproot output script: drop the 5120 before the key"
    return "a whole key: keep only the 32 bytes of x" if len(value) in (33, 64, 65) else None


def of_compact_signature(value: bytes) -> Form:
    if _is_der(value) or _is_der(value[:-1]):
        return 'DER: give r and s as 64 bytes, or to verify_ecdsa pass encoding="der"'
    remedy = "keep only r and s, or for Ethereum call ecrecover"
    return f"65 bytes, with a v or a sighash type: {remedy}" if len(value) == 65 else None


def of_wallet_signature(value: bytes) -> Form:
    if len(value) == 65 and value[64] >= 35:
        return "a signature with the v of EIP-155, or with its id first: call recover"
    return "64 bytes, with no v: call recover" if len(value) == 64 else None


def of_der_signature(value: bytes) -> Form:
    if _is_der(value):
        return None
    if _is_der(value[:-1]):
        return "DER with a byte after it, such as a sighash type: drop that byte"
    return 'not DER: pass r and s with encoding="compact"' if len(value) in (64, 65) else None


def of_recovery_id(value: int) -> Form:
    if value >= 35:
        return "the v of EIP-155: subtract 35 and twice the chain id"
    return "a v from 27 to 34: subtract 27, or 31 from 31 on" if value >= 27 else None


def of_parity(value: int) -> Form:
    if value in (2, 3, 0xC0, 0xC1):
        return "the first byte of a key or a control block: keep only its lowest bit"
    return None


def of_transaction(value: bytes) -> Form:
    if len(value) > 56 and 0xB8 <= value[0] <= 0xBB:
        return (
            "wrapped in an RLP string, as in a block: keep only its content, or call block_senders"
        )
    return "32 bytes, as an id is: give the signed transaction itself" if len(value) == 32 else None


def of_block(blocks: Column, row: int) -> str:
    """The end of a sentence about a row that is not of the form that was named."""
    span, count = blocks.spans()[row : row + 1], np.empty(1, np.int64)
    for name, number in FORMS.items():
        if _native.count_items(span, 1, number, count) == 1:
            return f', but of a {name}: pass form="{name}"'
    return ", but hex in bytes: pass it as text" if _HEX.fullmatch(blocks[row]) else ""


def _form(value: Any, form_of: Callable[[Any], Form]) -> Form:  # noqa: ANN401
    if not isinstance(value, bytes):
        return form_of(int(value)) if abs(value) != np.inf else None
    return (
        "hex in bytes: pass it as text, or decode it" if _HEX.fullmatch(value) else form_of(value)
    )


def check(
    valid: Bytes | Mask,
    nulls: Mask | None,
    **columns: tuple[Column | NDArray[Any], Callable[[Any], Form]],
) -> None:
    """Raises or warns if no row is valid, and all the values of some column are in another form."""
    if len(valid) == 0 or valid[0] or valid.any():
        return
    rows = range(len(valid)) if nulls is None else np.flatnonzero(~nulls).tolist()
    for name, (column, form_of) in columns.items():
        forms = (_form(column[row], form_of) for row in rows)
        if (first := next(forms, None)) is None or not all(forms):
            continue
        message = f"{name}: every row is in another form. The first is {first}"
        if len(rows) >= FEWEST_ROWS_TO_REFUSE:
            raise ValueError(message)
        warnings.warn(message, stacklevel=3)
