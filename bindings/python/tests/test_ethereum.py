"""Blocks, authorities, and wallets' signatures."""

import k1batch
import pytest
from support import block_of, each_container, expect_addresses, keep, load, well_formed_transactions


@each_container
@pytest.mark.parametrize("form", ["block", "body", "list"])
def test_block_senders(context, hold, form):
    table = well_formed_transactions()
    ends = [0, 0, *range(1, 50, 5), len(table["address"])]
    blocks = [
        block_of(table["transaction"][a:b], form) for a, b in zip(ends, ends[1:], strict=False)
    ]
    found = context.block_senders(hold(blocks), form=form)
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
    found = context.block_senders(blocks, nulls="propagate")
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
    expect_addresses(context.ecrecover(hold(table["digest"]), hold(signatures)), expected)


def test_ecrecover_needs_a_v(context):
    table = load("recover")
    with pytest.raises(ValueError, match="signatures: .*no v"):
        context.ecrecover(table["digest"], table["signature"])
