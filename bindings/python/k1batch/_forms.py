"""Other common forms of a value. A column that is all in one is a mistake, not invalid rows.

Each function names the form of one value and its remedy, or returns None.
"""

import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from k1batch._columns import Bytes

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
    return "65 bytes, with a v or a sighash type: keep only r and s" if len(value) == 65 else None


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
        return "wrapped in an RLP string, as in a block: keep only its content"
    return "32 bytes, as an id is: give the signed transaction itself" if len(value) == 32 else None


def _form(value: Any, form_of: Callable[[Any], Form]) -> Form:  # noqa: ANN401
    if not isinstance(value, np.ndarray):
        return form_of(int(value))
    data = value.tobytes()
    return "hex text: decode it to bytes" if _HEX.fullmatch(data) else form_of(data)


def check(valid: Bytes, **columns: tuple[Iterable[Any], Callable[[Any], Form]]) -> None:
    """Raises or warns if no row is valid, and every row of some column is in another form."""
    if len(valid) == 0 or valid[0] or valid.any():
        return
    for name, (column, form_of) in columns.items():
        forms = (_form(value, form_of) for value in column)
        if (first := next(forms)) is None or not all(forms):
            continue
        message = f"{name}: every row is in another form. The first is {first}"
        if len(valid) >= FEWEST_ROWS_TO_REFUSE:
            raise ValueError(message)
        warnings.warn(message, stacklevel=3)
