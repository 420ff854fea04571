"""Blocks, authorities, and wallets' signatures."""

import k1batch
import pyarrow as pa
import pytest
from eth_hash.auto import keccak
from support import (
    as_text,
    block_of,
    each_container,
    expect_addresses,
    keep,
    load,
    rlp,
    well_formed_transactions,
)


@each_container
@pytest.mark.parametrize("form", ["block", "body", "list"])
def test_block_senders(context, hold, form):
    table = well_formed_transactions()
    ends = [0, 0, *range(1, 50, 5), len(table["address"])]
    blocks = [
        block_of(table["transaction"][a:b], form) for a, b in zip(ends, ends[1:], strict=False)
    ]
    found = context.block_senders(hold(blocks), form=form, high_s="reject")
    expect_addresses(found, table["address"])
    assert found.offsets.tolist() == ends
    assert set(found.reasons) == {k1batch.Reason.NONE, k1batch.Reason.HIGH_S}


def test_a_row_that_is_no_block_is_named(context):
    good = block_of([])
    with pytest.raises(
        ValueError, match='row 1 is not the RLP of a block, but of a body: pass form="body"'
    ):
        context.block_senders([good, block_of([], "body")])
    with pytest.raises(ValueError, match="row 2 is not the RLP of a block$"):
        context.block_senders([good, None, good[:-1]], nulls="propagate")
    assert context.block_senders([]).offsets.tolist() == [0]


def test_a_list_for_each_block(context):
    table = well_formed_transactions()
    high_s = table["transaction"][table["comment"].index("a high s")]
    blocks = [block_of([table["transaction"][0], high_s]), None, block_of([])]
    found = context.block_senders(blocks, high_s="reject", nulls="propagate")
    assert found.to_lists().to_pylist() == [[table["address"][0], None], None, []]
    assert found.to_lists(hex=True)[0].as_py() == [f"0x{table['address'][0].hex()}", None]


@each_container
def test_authorities(context, hold):
    table = well_formed_transactions()
    table = keep(table, table["address"])
    expected = [
        [
            None if name == "none" else bytes.fromhex(name)
            for name in each.partition("authorities")[2].split()
        ]
        for each in table["comment"]
    ]
    found = context.authorities(hold([*table["transaction"], b"\4\xc0"]))
    assert found.to_lists().to_pylist() == [*expected, None]
    assert found.reasons[:3].tolist() == [0, k1batch.Reason.WRONG_CHAIN, 0]
    assert found.offsets[-1] == len(found.valid) == len(found.addresses)


@each_container
@pytest.mark.parametrize("first_v", [0, 27])
def test_ecrecover(context, hold, first_v):
    table = load("recover")
    ids = [min(id_, 4) for id_ in table["recovery_id"]]
    signatures = [
        each + bytes([first_v + id_]) for each, id_ in zip(table["signature"], ids, strict=True)
    ]
    # The ids 2 and 3 recover a key, but Ethereum has no v for them.
    expected = [each if id_ < 2 else b"" for each, id_ in zip(table["address"], ids, strict=True)]
    assert expected != table["address"]
    found = context.ecrecover(hold(table["digest"]), hold(signatures), errors="null")
    expect_addresses(found, expected)


def test_ecrecover_needs_a_v(context):
    table = load("recover")
    with pytest.raises(ValueError, match="signatures: .*no v"):
        context.ecrecover(table["digest"], table["signature"])


@each_container
def test_keccak256(context, hold):
    items = [bytes([i % 251]) * (i * 7) for i in range(1, 60)]
    found = context.keccak256(hold(items))
    assert (found.type, found.to_pylist()) == (pa.binary(32), list(map(keccak, items)))


def test_keccak256_of_nulls_and_bad_text(context):
    assert context.keccak256([b"", None]).to_pylist() == [keccak(b""), None]
    assert context.keccak256(["0x", "xyz"], errors="null").to_pylist() == [keccak(b""), None]


def test_the_whole_table_has_a_reason_for_each_null(context):
    table = well_formed_transactions()
    one, high_s = table["transaction"][0], table["transaction"][table["comment"].index("a high s")]
    deposit = b"\x7e" + rlp(0xC0, b"\1")
    with_more = rlp(0xC0, block_of([one])[3:] + b"\x80\x80")  # As Avalanche's have.
    blocks = [block_of([deposit, one]), None, block_of([]), block_of([one])[:-1], with_more]
    found = context.block_senders(blocks, hashes=True, errors="null").to_table()
    assert found.to_pydict() == {
        "item": [0, 0, 1, 3, 4],
        "index": [0, 1, None, None, 0],
        "hash": [keccak(deposit), keccak(one), None, None, keccak(one)],
        "sender": [None, table["address"][0], None, None, table["address"][0]],
        "reason": ["unknown type", None, "null", "malformed", None],
    }
    assert context.block_senders([block_of([high_s])]).valid.tolist() == [True]

    column = [one, None, rlp(0x80, one), bytes.fromhex("03c5c101c0c0c0")]
    found = context.ethereum_senders(column, hashes=True, errors="null").to_table(hex=True)
    assert found.column_names == ["item", "hash", "sender", "reason"]
    assert found["hash"].to_pylist() == as_text([keccak(one), None, None, keccak(b"\3\xc1\1")])
    assert found["reason"].to_pylist() == [None, "null", "other form", "malformed"]
    assert "hash" not in context.ethereum_senders([one]).to_table().column_names
