"""Nulls, and results as columns."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import as_text, keep, load, matrix

NULLABLE = {
    "list": list,
    "NaN": lambda items: [np.nan if each is None else each for each in items],
    "NA": lambda items: [pd.NA if each is None else each for each in items],
    "Arrow": lambda items: pa.array([None, *items])[1:],
    "Arrow, chunked": lambda items: pa.chunked_array([items[:1], items[1:]], pa.array(items).type),
    "Arrow, dictionary": lambda items: pa.array(items).dictionary_encode(),
    "Polars": pl.Series,
    "pandas": pd.Series,
}
CHECKS = {
    "ecdsa": (["digest", "signature", "pubkey"], "verify_ecdsa", ["accept", "der"]),
    "schnorr": (["message", "signature", "pubkey"], "verify_schnorr", []),
    "tweak": (["internal_key", "tweak", "output_key", "parity"], "check_tweaks", []),
    "recover": (["digest", "signature", "recovery_id"], "recover", ["accept"]),
    "ethereum": (["transaction"], "ethereum_senders", []),
}


@pytest.mark.parametrize("hold", NULLABLE.values(), ids=NULLABLE)
@pytest.mark.parametrize("kind", CHECKS)
def test_a_null_in_any_column_gives_a_null(context, kind, hold):
    table = load(kind)
    names, method, options = CHECKS[kind]
    answers = (
        [bool(x) for x in table["valid"]]
        if "valid" in table
        else [x or None for x in table["address"]]
    )
    for first, name in enumerate(names):
        for row in range(first, len(answers), 7):
            table[name][row] = answers[row] = None
    call, columns = getattr(context, method), [hold(table[name]) for name in names]
    found = call(*columns, *options, nulls="propagate")
    assert found.to_arrow().to_pylist() == answers
    assert found.valid.tolist() == list(map(bool, answers))
    with pytest.raises(ValueError, match='row 0 is null.*nulls="propagate"'):
        call(*columns, *options)


def test_what_lies_under_a_null_is_not_judged(context):
    table = load("recover")
    table = keep(table, table["address"])
    rest = table["signature"][:2], table["recovery_id"][:2], "accept"
    digests = matrix(table["digest"][:2])
    masked = np.ma.array(digests, mask=[[1] * 32, [0] * 32])
    in_arrow = pa.Array.from_buffers(pa.binary(32), 2, [pa.py_buffer(b"\2"), pa.py_buffer(digests)])
    for column in (masked, in_arrow):
        found = context.recover(column, *rest, pubkeys=True, nulls="propagate")
        assert found.to_arrow().to_pylist() == [None, table["address"][1]]
        assert not found.addresses[0].any() and not found.pubkeys[0].any()
        assert found.pubkeys_to_arrow(hex=True).to_pylist() == [
            None,
            f"0x{bytes(found.pubkeys[1]).hex()}",
        ]


@pytest.mark.parametrize(
    "column", [[], [None], pa.nulls(20), pl.Series([None] * 3), pa.array([None], pa.string())]
)
def test_a_column_with_no_values(context, column):
    for call in (context.ethereum_senders, context.authorities, context.block_senders):
        found = call(column, nulls="propagate")
        result = getattr(found, "to_lists", found.to_arrow)(hex=True)
        assert result.to_pylist() == [None] * len(column)


def test_addresses_that_end_in_zeros_stay_whole_in_each_table(context):
    table = load("recover")
    table = keep(table, table["address"])
    digests = [i.to_bytes(32) for i in range(2000)]
    found = context.recover(digests, table["signature"][:1] * 2000, [0] * 1999 + [4], "accept")
    expected = [*map(bytes, found.addresses[:-1]), None]
    assert any(each.endswith(b"\0") for each in expected[:-1])
    assert found.to_arrow().type == pa.binary(20)
    for column, values in (
        (found.to_arrow(), expected),
        (found.to_arrow(hex=True), as_text(expected)),
    ):
        column.validate(full=True)
        assert pl.Series(column).to_list() == values
        frame = pd.DataFrame({"digest": digests}).assign(address=column)
        assert [None if pd.isna(x) else x for x in frame["address"]] == values
