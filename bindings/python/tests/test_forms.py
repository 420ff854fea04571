"""No value in another common form passes in silence, however many there are."""

import random
import re
import warnings
from functools import cache

import k1batch
import numpy as np
import pytest
from k1batch import Reason
from support import CONTAINERS, block_of, keep, load, rlp

pytestmark = pytest.mark.filterwarnings("error")
ALL = slice(None)
N = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141


def der(pair):
    halves = (b"\0" * (half[0] >> 7) + half for half in (pair[:32], pair[32:]))
    content = b"".join(bytes([2, len(half)]) + half for half in halves)
    return bytes([0x30, len(content)]) + content


def high(pair):
    return pair[:32] + (N - int.from_bytes(pair[32:64])).to_bytes(32) + pair[64:]


def short(wallet):
    return wallet[:32] + bytes([wallet[32] | (wallet[64] - 27) << 7]) + wallet[33:64]


def as_hex(value):
    return value.hex().encode()


@cache
def valid_rows(name):
    """Columns of 48 valid rows in the call's own forms, and their answers."""
    generator = random.Random(1)
    if name in ("schnorr", "tweak", "ethereum"):
        table = load(name)
        table = keep(table, table.get("valid") or table["address"])
        table = {column: (x * 48)[:48] for column, x in table.items()}
        return table, table.get("address", [True] * 48)

    # Any r and s recover some key, if r is an x. No first or last byte could be a v.
    digests = [generator.randbytes(32) for _ in range(200)]
    pairs = [
        b"\x51" + generator.randbytes(31) + b"\x22" + generator.randbytes(30) + b"\x77"
        for _ in digests
    ]
    ids = [generator.randrange(2) for _ in digests]
    found = k1batch.Context("reference", threads=1).recover(
        digests, pairs, ids, "reject", pubkeys=True
    )
    wallets = [pair + bytes([27 + id_]) for pair, id_ in zip(pairs, ids, strict=True)]
    table = {
        "digest": digests,
        "pair": pairs,
        "der": list(map(der, pairs)),
        "id": ids,
        "rsv": wallets,
        "vrs": [each[64:] + each[:64] for each in wallets],
        "eip2098": list(map(short, wallets)),
        "key": list(map(bytes, found.pubkeys)),
        "address": list(map(bytes, found.addresses)),
    }
    table = {column: x[:48] for column, x in keep(table, found.valid).items()}
    return table, [True] * 48 if name in ("compact", "der") else table["address"]


# The method, its columns, and its options.
CALLS = {
    "compact": ("verify_ecdsa", ["digest", "pair", "key"], {"high_s": "reject"}),
    "der": ("verify_ecdsa", ["digest", "der", "key"], {"high_s": "reject", "encoding": "der"}),
    "recover": ("recover", ["digest", "pair", "id"], {"high_s": "reject"}),
    "rsv": ("ecrecover", ["digest", "rsv"], {"high_s": "reject"}),
    "vrs": ("ecrecover", ["digest", "vrs"], {"form": "vrs"}),
    "eip2098": ("ecrecover", ["digest", "eip2098"], {"form": "eip2098"}),
    "schnorr": ("verify_schnorr", ["message", "signature", "pubkey"], {}),
    "tweak": ("check_tweaks", ["internal_key", "tweak", "output_key", "parity"], {}),
    "ethereum": ("ethereum_senders", ["transaction"], {}),
}


@cache
def for_another_chain():
    table = load("ethereum")
    reasons = (
        k1batch.Context("cpu", threads=1)
        .ethereum_senders(table["transaction"], errors="null")
        .reasons
    )
    return table["transaction"][reasons.tolist().index(Reason.WRONG_CHAIN)]


FORMS = [
    ("compact", "pair", der, "DER"),
    ("compact", "pair", lambda x: x + b"\x1b", "65 bytes"),
    ("compact", "pair", high, "high s"),
    ("compact", "pair", as_hex, "hex"),
    ("compact", "key", lambda x: x[1:], "put 04"),
    ("compact", "key", lambda x: x[1:33], "verify_schnorr"),
    ("der", "der", lambda x: x + b"\1", "sighash"),
    ("der", "der", lambda x: b"\x30\x81" + x[1:], "der-lax"),
    ("der", "der", lambda x: x[4:36] + x[-32:], "compact"),
    ("der", "der", lambda x: der(high(x[4:36] + x[-32:])), "high s"),
    ("der", "key", as_hex, "hex"),
    ("recover", "id", lambda x: x + 27, "subtract 27"),
    ("recover", "id", lambda x: x + 35 + 2 * 11297108109, "EIP-155"),
    ("recover", "pair", der, "DER"),
    ("recover", "pair", lambda x: x + b"\x1b", "ecrecover"),
    ("recover", "pair", high, "high s"),
    ("rsv", "rsv", short, "2098"),
    ("rsv", "rsv", lambda x: x[:64] + bytes([x[64] + 10]), "EIP-155"),
    ("rsv", "rsv", lambda x: x[64:] + x[:64], "v first"),
    ("rsv", "rsv", high, "high s"),
    ("rsv", "rsv", lambda x: der(x[:64]), "DER"),
    ("vrs", "vrs", lambda x: x[1:] + x[:1], "v last"),
    ("eip2098", "eip2098", lambda x: x + b"\x1b", "with a v"),
    ("schnorr", "signature", lambda x: x + b"\x81", "sighash"),
    ("schnorr", "signature", der, "verify_ecdsa"),
    ("schnorr", "pubkey", lambda x: b"\2" + x, "32 bytes of x"),
    ("tweak", "internal_key", lambda x: b"\3" + x, "compressed"),
    ("tweak", "internal_key", lambda x: b"\4" + x + x, "both x and y"),
    ("tweak", "output_key", lambda x: b"\x51\x20" + x, "script"),
    ("tweak", "parity", lambda x: x + 2, "subtract 2"),
    ("tweak", "parity", lambda x: x + 0xC0, "lowest bit"),
    ("ethereum", "transaction", lambda x: rlp(0x80, x), "wrapped"),
    ("ethereum", "transaction", lambda x: b"0x" + as_hex(x), "hex"),
    ("ethereum", "transaction", lambda x: x[-32:], "an id"),
    ("ethereum", "transaction", lambda x: block_of([x]), "block_senders"),
    ("ethereum", "transaction", lambda _: for_another_chain(), "another chain"),
]


def call(context, name, table, hold=list, rows=ALL, **more):
    method, columns, options = CALLS[name]
    given = [
        table[x][rows] if isinstance(table[x][0], int) else hold(table[x][rows]) for x in columns
    ]
    return getattr(context, method)(*given, **options, **more)


def plain(found):
    """The answers, with None for an invalid row."""
    values = found.to_arrow().to_pylist() if hasattr(found, "to_arrow") else found.tolist()
    return [each or None for each in values]


@pytest.mark.parametrize("name", CALLS)
def test_each_calls_own_form(context, name):
    table, answers = valid_rows(name)
    assert plain(call(context, name, table)) == answers


@pytest.mark.parametrize(("name", "column", "change", "form"), FORMS)
def test_another_form_is_named_or_null(context, name, column, change, form):
    generator = random.Random(form + name)
    table, answers = valid_rows(name)
    for hold in CONTAINERS.values():
        for count in (1, 16, 48):
            chosen = set(generator.sample(range(48), count))
            mixed = table | {
                column: [change(x) if i in chosen else x for i, x in enumerate(table[column])]
            }
            # The whole column, or else one chunk of it.
            rows = generator.choice([slice(0, 48), slice(0, 48), slice(0, 10), slice(10, 48)])
            expected = [None if i in chosen else x for i, x in enumerate(answers)][rows]
            others = expected.count(None)

            found = call(context, name, mixed, hold, rows, errors="null")
            assert found.to_arrow().to_pylist() == expected
            assert (found.reasons != Reason.NONE).tolist() == [x is None for x in expected]
            assert Reason.BAD_SIGNATURE not in found.reasons

            message = f"{others} of {len(expected)} rows.*{form}"
            if others and (form.startswith("v ") or 2 * others > len(expected) >= 16):
                with pytest.raises(ValueError, match=message):
                    call(context, name, mixed, hold, rows)
                continue
            with warnings.catch_warnings(record=True) as seen:
                warnings.simplefilter("always")
                assert plain(call(context, name, mixed, hold, rows)) == expected
            assert len(seen) == min(others, 1)
            assert all(re.search(message, str(x.message)) and x.filename == __file__ for x in seen)


def test_an_empty_cell_or_a_null_hides_no_form(context):
    table, _ = valid_rows("compact")
    for odd in ([b""], [None] * 31):
        signatures = odd + table["der"][len(odd) :]
        with pytest.raises(ValueError, match="DER"):
            context.verify_ecdsa(
                table["digest"], signatures, table["key"], "reject", nulls="propagate"
            )


def test_with_null_for_errors_no_value_raises(context):
    table, answers = valid_rows("recover")
    digests = [x.hex() for x in table["digest"][:6]]
    digests[1:5] = "0xzz", "00", None, 7
    found = context.recover(
        digests, table["pair"][:6], [*table["id"][:5], 0.5], "reject", errors="null"
    )
    assert found.to_arrow().to_pylist() == [answers[0]] + [None] * 5
    assert [Reason(x).name for x in found.reasons[1:]] == [
        "NOT_HEX",
        "WRONG_SIZE",
        "NULL",
        "WRONG_TYPE",
        "WRONG_TYPE",
    ]

    table, _ = valid_rows("schnorr")
    messages = [bytes(65537), table["message"][1], b"other"]
    found = context.verify_schnorr(
        messages, table["signature"][:3], table["pubkey"][:3], errors="null"
    )
    assert found.to_arrow().to_pylist() == [None, True, False]


def test_blocks_and_authorities_of_another_chain(context):
    transactions = valid_rows("ethereum")[0]["transaction"]
    with pytest.raises(ValueError, match="blocks: .* transactions .*another chain"):
        context.block_senders([block_of(transactions)], chain_id=8453)
    holders = [x for x in transactions if x[0] == 4]
    with pytest.raises(ValueError, match="authorizations .*another chain"):
        context.authorities(holders * 8, chain_id=8453)
    with pytest.raises(TypeError, match="chain_id is None"):
        context.ethereum_senders(transactions, chain_id=None)


def test_one_authorization_in_place_of_its_transaction_raises(context):
    alone = rlp(0xC0, b"\1" + rlp(0x80, bytes(20)) + b"\1\1" + rlp(0x80, b"r" * 32) * 2)
    with pytest.raises(ValueError, match="is an EIP-7702 authorization"):
        context.authorities([alone])
    assert context.authorities([alone], errors="null").to_table()["reason"].to_pylist() == [
        "other form"
    ]


@pytest.mark.parametrize("kind", [np.bool_, np.int8, np.uint64, np.float16, np.float64, object])
def test_an_invalid_row_with_numbers_of_any_type(context, kind):
    zeros = [bytes(32)]
    assert not context.check_tweaks(zeros, zeros, zeros, np.array([1], kind))[0]
    if kind is not np.bool_:
        with pytest.warns(UserWarning, match="subtract 2"):
            context.check_tweaks(zeros, zeros, zeros, np.array([3], kind))
