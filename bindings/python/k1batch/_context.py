"""The checks."""

from collections.abc import Mapping
from typing import Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from k1batch import _forms, _native
from k1batch._columns import (
    Bytes,
    BytesColumn,
    Column,
    NumberColumn,
    Ragged,
    as_ragged,
    as_rows_if_alike,
    count_rows,
    fixed,
    read,
    read_numbers,
    small_numbers,
)
from k1batch._results import Info, Recovered, Senders

HighS: TypeAlias = Literal["accept", "reject"]
T = TypeVar("T")

_MAX_MESSAGE_SIZE = 65536
_BACKENDS = {"auto": 0, "cuda": 1, "cpu": 2, "reference": 3}
_ENGINES = {"best": 0, "libsecp256k1": 1, "avx2": 2, "ifma": 3}


def _choose(name: str, word: str, choices: Mapping[str, T]) -> T:
    if word not in choices:
        raise ValueError(f"{name} is {word!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices[word]


def _rule(high_s: HighS) -> int:
    return _choose("high_s", high_s, {"accept": 1, "reject": 2})


def _hashes(name: str, column: BytesColumn) -> Bytes:
    return fixed(name, read(name, column), 32, required=True)


def _signatures(column: Column, encoding: str) -> Bytes:
    lax = _choose("encoding", encoding, {"compact": None, "der": False, "der-lax": True})
    if lax is None:
        return fixed("signatures", column, 64)
    der = as_ragged(column)
    rows = np.empty((len(der), 64), np.uint8)
    _native.from_der(der.data, der.offsets, lax, rows)
    return rows


def _keys_and_sizes(column: Column) -> tuple[Bytes, Bytes]:
    keys = as_rows_if_alike(column)
    if isinstance(keys, Ragged):
        return keys.gather(65), keys.sizes().clip(0, 66).astype(np.uint32)[:, None].view(np.uint8)
    size = np.array([min(keys.shape[1], 66)], np.uint32).view(np.uint8)
    return keys, np.broadcast_to(size, (len(keys), 4))


class Context:
    """The GPU and a pool of threads. Open one for the process: any number of threads may share it.

    With "auto", the CPU does the work where there is no GPU or where that is quicker. In a forked
    child an inherited context works on the calling thread, and "cuda" raises Error.
    "reference" is libsecp256k1 alone, for an independent recheck.

    threads=0 is one for each CPU, and max_device_memory=0 is 1 GiB.
    """

    def __init__(
        self,
        backend: Literal["auto", "cuda", "cpu", "reference"] = "auto",
        device: int = 0,
        threads: int = 0,
        max_device_memory: int = 0,
        max_cpu_engine: Literal["best", "libsecp256k1", "avx2", "ifma"] = "best",
    ) -> None:
        self._settings = (backend, device, threads, max_device_memory, max_cpu_engine)
        number = _choose("backend", backend, _BACKENDS)
        engine = _choose("max_cpu_engine", max_cpu_engine, _ENGINES)
        self._native = _native.Context(number, device, threads, max_device_memory, engine)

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
        high_s: HighS,
        encoding: Literal["compact", "der", "der-lax"] = "compact",
    ) -> NDArray[np.bool_]:
        """A compact signature is 64 bytes, r then s. A key is 33 or 65 bytes.

        Chains differ on s above n/2, so high_s has no default. libsecp256k1 rejects it here.
        """
        hashes = _hashes("digests", digests)
        given, given_keys = read("signatures", signatures), read("pubkeys", pubkeys)
        pairs = _signatures(given, encoding)
        keys, sizes = _keys_and_sizes(given_keys)
        valid = np.empty(count_rows(digests=hashes, signatures=pairs, pubkeys=keys), np.uint8)
        self._native.ecdsa(hashes, pairs, keys, sizes, _rule(high_s), valid)
        form = _forms.of_compact_signature if encoding == "compact" else _forms.of_der_signature
        _forms.check(valid, pubkeys=(given_keys, _forms.of_key), signatures=(given, form))
        return valid.view(np.bool_)

    def verify_schnorr(
        self, messages: BytesColumn, signatures: BytesColumn, pubkeys: BytesColumn
    ) -> NDArray[np.bool_]:
        """BIP-340. Messages may differ in length, up to 65,536 bytes."""
        texts = as_rows_if_alike(read("messages", messages))
        given, given_keys = read("signatures", signatures), read("pubkeys", pubkeys)
        pairs, keys = fixed("signatures", given, 64), fixed("pubkeys", given_keys, 32)
        valid = np.empty(count_rows(messages=texts, signatures=pairs, pubkeys=keys), np.uint8)
        sizes = texts.sizes() if isinstance(texts, Ragged) else np.array([texts.shape[1]])
        if np.any(sizes > _MAX_MESSAGE_SIZE):
            raise ValueError(f"messages: row {sizes.argmax()} is over the limit of 65,536 bytes")
        if isinstance(texts, Ragged):
            for size in np.unique(sizes):
                rows = np.flatnonzero(sizes == size)
                windows = np.lib.stride_tricks.sliding_window_view(texts.data, size)
                theirs = np.empty(len(rows), np.uint8)
                self._native.schnorr(windows[texts.offsets[rows]], pairs[rows], keys[rows], theirs)
                valid[rows] = theirs
        else:
            self._native.schnorr(texts, pairs, keys, valid)
        _forms.check(
            valid,
            signatures=(given, _forms.of_compact_signature),
            pubkeys=(given_keys, _forms.of_x_only_key),
        )
        return valid.view(np.bool_)

    def check_tweaks(
        self,
        internal_keys: BytesColumn,
        tweaks: BytesColumn,
        output_keys: BytesColumn,
        parities: NumberColumn,
    ) -> NDArray[np.bool_]:
        """BIP-341: whether internal key + tweak * G is the output key, with that parity of y."""
        internal, output = read("internal_keys", internal_keys), read("output_keys", output_keys)
        numbers = read_numbers("parities", parities)
        columns = {
            "internal_keys": fixed("internal_keys", internal, 32),
            "tweaks": _hashes("tweaks", tweaks),
            "output_keys": fixed("output_keys", output, 32),
            "parities": small_numbers(numbers),
        }
        valid = np.empty(count_rows(**columns), np.uint8)
        self._native.tweak(*columns.values(), valid)
        _forms.check(
            valid,
            internal_keys=(internal, _forms.of_x_only_key),
            output_keys=(output, _forms.of_x_only_key),
            parities=(numbers, _forms.of_parity),
        )
        return valid.view(np.bool_)

    def recover(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        recovery_ids: NumberColumn,
        high_s: HighS,
        pubkeys: bool = False,
    ) -> Recovered:
        """ECDSA recovery. An id is 0 to 3, not v. A wrong digest gives a wrong, valid address.

        Chains differ on s above n/2, so high_s has no default. libsecp256k1 accepts it here.
        """
        given, ids = read("signatures", signatures), read_numbers("recovery_ids", recovery_ids)
        columns = {
            "digests": _hashes("digests", digests),
            "signatures": fixed("signatures", given, 64),
            "recovery_ids": small_numbers(ids),
        }
        valid = np.empty(count_rows(**columns), np.uint8)
        keys = np.empty((len(valid), 65 if pubkeys else 0), np.uint8)
        addresses = np.empty((len(valid), 20), np.uint8)
        self._native.recover(*columns.values(), _rule(high_s), keys, addresses, valid)
        _forms.check(
            valid,
            signatures=(given, _forms.of_compact_signature),
            recovery_ids=(ids, _forms.of_recovery_id),
        )
        return Recovered(valid.view(np.bool_), addresses, keys if pubkeys else None)

    def ethereum_senders(
        self, transactions: BytesColumn, chain_id: int = 1, high_s: HighS = "reject"
    ) -> Senders:
        """Of raw transactions, in EIP-2718 form: legacy ones, and types 1 to 4."""
        if not 0 <= chain_id < 2**64:
            raise ValueError(f"chain_id is {chain_id}, but must be from 0 to 2^64 - 1")
        raw = as_ragged(read("transactions", transactions))
        valid, reasons = np.empty(len(raw), np.uint8), np.empty(len(raw), np.uint8)
        addresses = np.empty((len(raw), 20), np.uint8)
        rule = _rule(high_s)
        self._native.senders(raw.data, raw.offsets, chain_id, rule, addresses, valid, reasons)
        _forms.check(valid, transactions=(raw, _forms.of_transaction))
        return Senders(valid.view(np.bool_), addresses, reasons)
