"""The checks."""

from collections.abc import Mapping
from typing import Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from k1batch import _native, _sizes
from k1batch._columns import (
    Bytes,
    BytesColumn,
    NumberColumn,
    Ragged,
    as_ragged,
    as_rows_if_alike,
    count_rows,
    fixed,
    read,
    small_numbers,
)
from k1batch._results import Info, Recovered, Senders

HighS: TypeAlias = Literal["accept", "reject"]
T = TypeVar("T")

_MAX_MESSAGE_SIZE = 65536


def _choose(name: str, word: str, choices: Mapping[str, T]) -> T:
    if word not in choices:
        raise ValueError(f"{name} is {word!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices[word]


def _rule(high_s: HighS) -> int:
    return _choose("high_s", high_s, {"accept": 1, "reject": 2})


def _signatures(column: BytesColumn, encoding: str) -> Bytes:
    lax = _choose("encoding", encoding, {"compact": None, "der": False, "der-lax": True})
    if lax is None:
        return fixed("signatures", column, 64)
    der = as_ragged(read("signatures", column, _sizes.of_der))
    rows = np.empty((len(der), 64), np.uint8)
    _native.from_der(der.data, der.offsets, lax, rows)
    return rows


def _keys_and_sizes(column: BytesColumn) -> tuple[Bytes, Bytes]:
    keys = as_rows_if_alike(read("pubkeys", column, _sizes.of_key))
    if isinstance(keys, Ragged):
        return keys.gather(65), keys.sizes().clip(0, 66).astype(np.uint32)[:, None].view(np.uint8)
    size = np.array([min(keys.shape[1], 66)], np.uint32).view(np.uint8)
    return keys, np.broadcast_to(size, (len(keys), 4))


class Context:
    """The GPU and a pool of threads. Open one for the process: any number of threads may share it.

    With "auto", the CPU does the work where there is no GPU or where that is quicker. In a forked
    child an inherited context works on the calling thread, and "cuda" raises Error.

    threads=0 is one for each CPU, and max_device_memory=0 is 1 GiB.
    """

    def __init__(
        self,
        backend: Literal["auto", "cuda", "cpu"] = "auto",
        device: int = 0,
        threads: int = 0,
        max_device_memory: int = 0,
    ) -> None:
        self._settings = (backend, device, threads, max_device_memory)
        number = _choose("backend", backend, {"auto": 0, "cuda": 1, "cpu": 2})
        self._native = _native.Context(number, device, threads, max_device_memory)

    def close(self) -> None:
        """Frees its memory and threads, once any running calls have ended."""
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        """A pickled context opens afresh in the process that loads it."""
        return Context, self._settings

    @property
    def info(self) -> Info:
        return Info(*self._native.info())

    def verify_ecdsa(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        high_s: HighS = "accept",
        encoding: Literal["compact", "der", "der-lax"] = "compact",
    ) -> NDArray[np.bool_]:
        """A compact signature is 64 bytes, r then s. A key is 33 or 65 bytes."""
        hashes = fixed("digests", digests, 32, required=True)
        pairs = _signatures(signatures, encoding)
        keys, sizes = _keys_and_sizes(pubkeys)
        valid = np.empty(count_rows(digests=hashes, signatures=pairs, pubkeys=keys), np.uint8)
        self._native.ecdsa(hashes, pairs, keys, sizes, _rule(high_s), valid)
        return valid.view(np.bool_)

    def verify_schnorr(
        self, messages: BytesColumn, signatures: BytesColumn, pubkeys: BytesColumn
    ) -> NDArray[np.bool_]:
        """BIP-340. Messages may differ in length, up to 65,536 bytes."""
        texts = as_rows_if_alike(read("messages", messages, _sizes.of_message))
        pairs = fixed("signatures", signatures, 64)
        keys = fixed("pubkeys", pubkeys, 32)
        valid = np.empty(count_rows(messages=texts, signatures=pairs, pubkeys=keys), np.uint8)
        sizes = texts.sizes() if isinstance(texts, Ragged) else np.array([texts.shape[1]])
        if np.any(sizes > _MAX_MESSAGE_SIZE):
            raise ValueError(f"messages: row {sizes.argmax()} is over the limit of 65,536 bytes")
        if not isinstance(texts, Ragged):
            self._native.schnorr(texts, pairs, keys, valid)
            return valid.view(np.bool_)
        for size in np.unique(sizes):
            rows = np.flatnonzero(sizes == size)
            alike = np.lib.stride_tricks.sliding_window_view(texts.data, size)[texts.offsets[rows]]
            theirs = np.empty(len(rows), np.uint8)
            self._native.schnorr(alike, pairs[rows], keys[rows], theirs)
            valid[rows] = theirs
        return valid.view(np.bool_)

    def check_tweaks(
        self,
        internal_keys: BytesColumn,
        tweaks: BytesColumn,
        output_keys: BytesColumn,
        parities: NumberColumn,
    ) -> NDArray[np.bool_]:
        """BIP-341: whether internal key + tweak * G is the output key, with that parity of y."""
        columns = {
            "internal_keys": fixed("internal_keys", internal_keys, 32),
            "tweaks": fixed("tweaks", tweaks, 32, required=True),
            "output_keys": fixed("output_keys", output_keys, 32),
            "parities": small_numbers("parities", parities),
        }
        valid = np.empty(count_rows(**columns), np.uint8)
        self._native.tweak(*columns.values(), valid)
        return valid.view(np.bool_)

    def recover(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        recovery_ids: NumberColumn,
        high_s: HighS = "reject",
        pubkeys: bool = False,
    ) -> Recovered:
        """ECDSA recovery. An id is 0 to 3, not v. A wrong digest gives a wrong, valid address."""
        columns = {
            "digests": fixed("digests", digests, 32, required=True),
            "signatures": fixed("signatures", signatures, 64),
            "recovery_ids": small_numbers("recovery_ids", recovery_ids),
        }
        valid = np.empty(count_rows(**columns), np.uint8)
        keys = np.empty((len(valid), 65 if pubkeys else 0), np.uint8)
        addresses = np.empty((len(valid), 20), np.uint8)
        self._native.recover(*columns.values(), _rule(high_s), keys, addresses, valid)
        return Recovered(valid.view(np.bool_), addresses, keys if pubkeys else None)

    def ethereum_senders(
        self, transactions: BytesColumn, chain_id: int = 1, high_s: HighS = "reject"
    ) -> Senders:
        """Of raw transactions, in EIP-2718 form: legacy ones, and types 1 to 4."""
        if not 0 <= chain_id < 2**64:
            raise ValueError(f"chain_id is {chain_id}, but must be from 0 to 2^64 - 1")
        raw = as_ragged(read("transactions", transactions, _sizes.of_transaction))
        valid, reasons = np.empty(len(raw), np.uint8), np.empty(len(raw), np.uint8)
        addresses = np.empty((len(raw), 20), np.uint8)
        rule = _rule(high_s)
        self._native.senders(raw.data, raw.offsets, chain_id, rule, addresses, valid, reasons)
        return Senders(valid.view(np.bool_), addresses, reasons)
