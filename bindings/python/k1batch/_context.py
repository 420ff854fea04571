"""The checks."""

from collections.abc import Callable
from typing import Literal, Self, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from k1batch import _forms, _native
from k1batch._columns import Bytes, BytesColumn, Column, Matrix, NumberColumn
from k1batch._constants import BACKENDS, ENGINES, FORMS, HIGH_S, MAX_MESSAGE_SIZE, choose
from k1batch._handle import Handle, Settings
from k1batch._results import Groups, Info, Recovered, Senders, Verdicts
from k1batch._runs import call_in_runs
from k1batch._table import Table, small_numbers

HighS: TypeAlias = Literal["accept", "reject"]
Nulls: TypeAlias = Literal["raise", "propagate"]
Encoding: TypeAlias = Literal["compact", "der", "der-lax"]
Bools: TypeAlias = NDArray[np.bool_]

# The recovery id for each last byte of a wallet's signature. 4 is invalid.
_ID_OF_V = np.full(256, 4, np.uint8)
_ID_OF_V[[0, 1, 27, 28]] = 0, 1, 0, 1


def _verdicts(table: Table, valid: Bytes, nulls: Nulls) -> Bools | Verdicts:
    mask = table.blank_nulls(valid)
    return valid.view(np.bool_) if nulls == "raise" else Verdicts(valid.view(np.bool_), mask)


def _recover(
    recover: Callable[..., None], table: Table, *columns: Matrix, high_s: HighS, pubkeys: bool
) -> Recovered:
    valid, addresses = np.empty(table.count, np.uint8), np.empty((table.count, 20), np.uint8)
    keys = np.empty((table.count, 65 if pubkeys else 0), np.uint8)
    call_in_runs(recover, *columns, choose("high_s", high_s, HIGH_S), keys, addresses, valid)
    table.blank_nulls(valid, addresses, keys)
    return Recovered(valid.view(np.bool_), addresses, keys if pubkeys else None)


def _signers(
    native: _native.Context, items: Column, chain_id: int, rule: int | None
) -> tuple[Bools, Bytes, Bytes]:
    """Of transactions, or else of authorizations, whose rule for s is fixed."""
    if not 0 <= chain_id < 2**64:
        raise ValueError(f"chain_id is {chain_id}, but must be from 0 to 2^64 - 1")
    valid, reasons = np.empty(len(items), np.uint8), np.empty(len(items), np.uint8)
    addresses, spans = np.empty((len(items), 20), np.uint8), items.spans()
    if items.nulls is not None:
        spans[items.nulls] = 0
    if rule is None:
        native.authorities(spans, chain_id, addresses, valid, reasons)
    else:
        native.senders(spans, chain_id, rule, addresses, valid, reasons)
    return valid.view(np.bool_), addresses, reasons


class Context:
    """The GPU and a pool of threads. Open one for the process: any number of threads may share it.

    With "auto", the CPU does the work where there is no GPU or where that is quicker. In a forked
    child an inherited context works on the calling thread, and "cuda" raises Error.
    "reference" is libsecp256k1 alone, for an independent recheck.

    threads=0 is one for each CPU, and max_device_memory=0 is 1 GiB. The GPU counts as lost if it
    takes timeout_ms over one piece of work, and 0 is 10 seconds. "auto" uses it from gpu_min_rows
    rows on, and with 0 it measures that number.

    A pickled copy opens when it is first used. All copies in a process that have the same settings
    share what they open, until the process ends.

    A column of text is hex. A null raises ValueError, or with nulls="propagate" gives a null.
    """

    def __init__(
        self,
        backend: Literal["auto", "cuda", "cpu", "reference"] = "auto",
        device: int = 0,
        threads: int = 0,
        max_device_memory: int = 0,
        max_cpu_engine: Literal["best", "libsecp256k1", "scalar", "avx2", "ifma"] = "best",
        timeout_ms: int = 0,
        gpu_min_rows: int = 0,
    ) -> None:
        number = choose("backend", backend, BACKENDS)
        engine = choose("max_cpu_engine", max_cpu_engine, ENGINES)
        settings = number, device, threads, max_device_memory, engine, timeout_ms, gpu_min_rows
        self._handle = Handle(settings, is_copy=False)

    def self_test(self) -> None:
        """Runs known answers again, or raises Error. A GPU or an engine that fails is given up."""
        self._handle.get().self_test()

    def close(self) -> None:
        """Frees its memory and threads, once any running calls have ended. A copy frees nothing."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> Settings:
        return self._handle.settings

    def __setstate__(self, settings: Settings) -> None:
        self._handle = Handle(settings, is_copy=True)

    @property
    def info(self) -> Info:
        info = self._handle.get().info()
        return Info(list(BACKENDS)[info[0]], *info[1:])

    def _start(self, nulls: Nulls) -> tuple[_native.Context, Table]:
        native = self._handle.get()
        return native, Table(native.threads(), nulls)

    @overload
    def verify_ecdsa(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        high_s: HighS,
        encoding: Encoding = ...,
        *,
        nulls: Literal["raise"] = ...,
    ) -> Bools: ...
    @overload
    def verify_ecdsa(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        high_s: HighS,
        encoding: Encoding = ...,
        *,
        nulls: Literal["propagate"],
    ) -> Verdicts: ...
    def verify_ecdsa(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        high_s: HighS,
        encoding: Encoding = "compact",
        *,
        nulls: Nulls = "raise",
    ) -> Bools | Verdicts:
        """A compact signature is 64 bytes, r then s. A key is 33 or 65 bytes.

        Chains differ on s above n/2, so high_s has no default. libsecp256k1 rejects it here.
        """
        native, table = self._start(nulls)
        lax = choose("encoding", encoding, {"compact": None, "der": False, "der-lax": True})
        hashes = table.hashes("digests", digests)
        given, keys = table.read("signatures", signatures, 64), table.read("pubkeys", pubkeys, 33)
        pairs = table.fixed(given, 64) if lax is None else table.from_der(given, lax)
        valid, rule = np.empty(table.count, np.uint8), choose("high_s", high_s, HIGH_S)
        call_in_runs(native.ecdsa, hashes, pairs, *table.keys_and_sizes(keys), rule, valid)
        form = _forms.of_compact_signature if lax is None else _forms.of_der_signature
        _forms.check(valid, table.nulls, pubkeys=(keys, _forms.of_key), signatures=(given, form))
        return _verdicts(table, valid, nulls)

    @overload
    def verify_schnorr(
        self,
        messages: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        *,
        nulls: Literal["raise"] = ...,
    ) -> Bools: ...
    @overload
    def verify_schnorr(
        self,
        messages: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        *,
        nulls: Literal["propagate"],
    ) -> Verdicts: ...
    def verify_schnorr(
        self,
        messages: BytesColumn,
        signatures: BytesColumn,
        pubkeys: BytesColumn,
        *,
        nulls: Nulls = "raise",
    ) -> Bools | Verdicts:
        """BIP-340. Messages may differ in length, up to 65,536 bytes."""
        native, table = self._start(nulls)
        texts = table.read("messages", messages, 32)
        given, keys = table.read("signatures", signatures, 64), table.read("pubkeys", pubkeys, 32)
        sizes = np.array([texts.rows.shape[1]]) if texts.is_matrix else texts.spans()[:, 1]
        if sizes.max(initial=0) > MAX_MESSAGE_SIZE:
            raise ValueError(f"messages: row {sizes.argmax()} is over the limit of 65,536 bytes")
        valid = np.empty(table.count, np.uint8)
        verify = native.schnorr if texts.is_matrix else native.schnorr_of
        call_in_runs(verify, texts.rows, table.fixed(given, 64), table.fixed(keys, 32), valid)
        _forms.check(
            valid,
            table.nulls,
            signatures=(given, _forms.of_compact_signature),
            pubkeys=(keys, _forms.of_x_only_key),
        )
        return _verdicts(table, valid, nulls)

    @overload
    def check_tweaks(
        self,
        internal_keys: BytesColumn,
        tweaks: BytesColumn,
        output_keys: BytesColumn,
        parities: NumberColumn,
        *,
        nulls: Literal["raise"] = ...,
    ) -> Bools: ...
    @overload
    def check_tweaks(
        self,
        internal_keys: BytesColumn,
        tweaks: BytesColumn,
        output_keys: BytesColumn,
        parities: NumberColumn,
        *,
        nulls: Literal["propagate"],
    ) -> Verdicts: ...
    def check_tweaks(
        self,
        internal_keys: BytesColumn,
        tweaks: BytesColumn,
        output_keys: BytesColumn,
        parities: NumberColumn,
        *,
        nulls: Nulls = "raise",
    ) -> Bools | Verdicts:
        """BIP-341: whether internal key + tweak * G is the output key, with that parity of y."""
        native, table = self._start(nulls)
        internal, hashes = (
            table.read("internal_keys", internal_keys, 32),
            table.hashes("tweaks", tweaks),
        )
        output, numbers = (
            table.read("output_keys", output_keys, 32),
            table.numbers("parities", parities),
        )
        valid = np.empty(table.count, np.uint8)
        call_in_runs(
            native.tweak,
            table.fixed(internal, 32),
            hashes,
            table.fixed(output, 32),
            small_numbers(numbers),
            valid,
        )
        _forms.check(
            valid,
            table.nulls,
            internal_keys=(internal, _forms.of_x_only_key),
            output_keys=(output, _forms.of_x_only_key),
            parities=(numbers, _forms.of_parity),
        )
        return _verdicts(table, valid, nulls)

    def recover(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        recovery_ids: NumberColumn,
        high_s: HighS,
        pubkeys: bool = False,
        *,
        nulls: Nulls = "raise",
    ) -> Recovered:
        """ECDSA recovery. An id is 0 to 3, not v. A wrong digest gives a wrong, valid address.

        Chains differ on s above n/2, so high_s has no default. libsecp256k1 accepts it here.
        """
        native, table = self._start(nulls)
        hashes, given = table.hashes("digests", digests), table.read("signatures", signatures, 64)
        ids = table.numbers("recovery_ids", recovery_ids)
        columns = hashes, table.fixed(given, 64), small_numbers(ids)
        found = _recover(native.recover, table, *columns, high_s=high_s, pubkeys=pubkeys)
        _forms.check(
            found.valid,
            table.nulls,
            signatures=(given, _forms.of_compact_signature),
            recovery_ids=(ids, _forms.of_recovery_id),
        )
        return found

    def ecrecover(
        self,
        digests: BytesColumn,
        signatures: BytesColumn,
        high_s: HighS = "accept",
        pubkeys: bool = False,
        *,
        nulls: Nulls = "raise",
    ) -> Recovered:
        """Recovery from the 65 bytes that Ethereum's wallets give: r, s, and a v of 27, 28, 0 or 1.

        Like the precompile, it accepts a high s. A wrong digest gives a wrong, valid address.
        """
        native, table = self._start(nulls)
        hashes, given = table.hashes("digests", digests), table.read("signatures", signatures, 65)

        def recover(hashes: Bytes, rows: Bytes, *others: Bytes | int) -> None:
            native.recover(hashes, rows[:, :64], _ID_OF_V.take(rows[:, 64:]), *others)

        columns = hashes, table.fixed(given, 65)
        found = _recover(recover, table, *columns, high_s=high_s, pubkeys=pubkeys)
        _forms.check(found.valid, table.nulls, signatures=(given, _forms.of_wallet_signature))
        return found

    def ethereum_senders(
        self,
        transactions: BytesColumn,
        chain_id: int = 1,
        high_s: HighS = "reject",
        *,
        nulls: Nulls = "raise",
    ) -> Senders:
        """Of raw transactions, in EIP-2718 form: legacy ones, and types 1 to 4."""
        native, table = self._start(nulls)
        raw = table.read("transactions", transactions)
        found = Senders(*_signers(native, raw, chain_id, choose("high_s", high_s, HIGH_S)))
        _forms.check(found.valid, table.nulls, transactions=(raw, _forms.of_transaction))
        return found

    def block_senders(
        self,
        blocks: BytesColumn,
        form: Literal["block", "body", "list"] = "block",
        chain_id: int = 1,
        high_s: HighS = "reject",
        *,
        nulls: Nulls = "raise",
    ) -> Groups:
        """Of the transactions in RLP blocks, in their bodies, or in lists of transactions alone.

        A row that is not of that form raises ValueError.
        """
        native, table = self._start(nulls)
        number, column = choose("form", form, FORMS), table.read("blocks", blocks)
        raw, offsets, lacking = table.items_in(column, number)
        wrong = lacking & ~table.blank_nulls()
        if wrong.any():
            row = int(wrong.argmax())
            raise ValueError(
                f"blocks: row {row} is not the RLP of a {form}{_forms.of_block(column, row)}"
            )
        return Groups(
            *_signers(native, raw, chain_id, choose("high_s", high_s, HIGH_S)), offsets, lacking
        )

    def authorities(
        self, transactions: BytesColumn, chain_id: int = 1, *, nulls: Nulls = "raise"
    ) -> Groups:
        """The signers of each raw transaction's EIP-7702 authorizations. Only type 4 has any.

        Whether the transaction's own signature is valid makes no difference.
        """
        native, table = self._start(nulls)
        raw = table.read("transactions", transactions)
        authorizations, offsets, lacking = table.items_in(raw, 0)
        _forms.check(~lacking, table.nulls, transactions=(raw, _forms.of_transaction))
        return Groups(*_signers(native, authorizations, chain_id, None), offsets, lacking)
