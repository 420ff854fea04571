"""Values of one width in several buffers, which end at other rows in each column."""

import ctypes
import random
from itertools import pairwise

import pyarrow as pa
import pytest
from k1batch import _columns
from support import expect_addresses, keep, load

KINDS = {
    "binary": lambda _: pa.binary(),
    "fixed": pa.binary,
    "views": lambda _: pa.binary_view(),
    "views in one chunk": lambda _: pa.binary_view(),
}


@pytest.fixture(params=KINDS)
def scatter(request, monkeypatch):
    monkeypatch.setattr(_columns, "SHORTEST_RUN", 2)
    chance = random.Random(1)

    def hold(items):
        width = len(items[0])
        cuts = pairwise([0, *sorted(chance.sample(range(1, len(items)), 4)), len(items)])
        kind = KINDS[request.param](width)
        chunks = [pa.array([bytes(width), *items[a:b]], kind)[1:] for a, b in cuts]
        is_one = request.param == "views in one chunk"
        column = pa.concat_arrays(chunks) if is_one else pa.chunked_array(chunks)
        if None not in items:
            assert len(_columns.locate("", column, width).rows.matrices) == 5
        return column

    return hold


def test_each_check(context, scatter):
    table = load("ecdsa")
    table = keep(table, [len(each) == 33 for each in table["pubkey"]])
    columns = scatter(table["digest"]), table["signature"], scatter(table["pubkey"])
    assert context.verify_ecdsa(*columns, "accept", "der").tolist() == table["valid"]

    table = load("schnorr")
    columns = table["message"], scatter(table["signature"]), scatter(table["pubkey"])
    assert context.verify_schnorr(*columns).tolist() == table["valid"]
    table = keep(table, [len(each) == 32 for each in table["message"]])
    columns = (scatter(table[name]) for name in ("message", "signature", "pubkey"))
    assert context.verify_schnorr(*columns).tolist() == table["valid"]

    table = load("tweak")
    columns = (scatter(table[name]) for name in ("internal_key", "tweak", "output_key"))
    assert context.check_tweaks(*columns, table["parity"]).tolist() == table["valid"]

    table = load("recover")
    columns = scatter(table["digest"]), scatter(table["signature"]), table["recovery_id"]
    expect_addresses(context.recover(*columns, "accept"), table["address"])
    table = keep(table, [each < 2 for each in table["recovery_id"]])
    wallet = map(bytes.__add__, table["signature"], (bytes([27 + x]) for x in table["recovery_id"]))
    found = context.ecrecover(scatter(table["digest"]), scatter(list(wallet)))
    expect_addresses(found, table["address"])


def test_nulls_and_other_forms(context, scatter):
    table = load("recover")
    digests, signatures, ids = table["digest"], table["signature"], table["recovery_id"]
    with pytest.raises(ValueError, match="signatures: .*65 bytes"):
        context.recover(digests, scatter([each + b"\0" for each in signatures]), ids, "accept")
    with pytest.raises(ValueError, match="digests: row 0 has 64 bytes"):
        context.recover(scatter(signatures), signatures, ids, "accept")
    for row in (1, len(digests) - 1):
        digests[row], table["address"][row] = None, b""
    found = context.recover(scatter(digests), scatter(signatures), ids, "accept", nulls="propagate")
    expect_addresses(found, table["address"])


@pytest.mark.parametrize("word", [2, 3], ids=["buffer", "offset"])
def test_a_view_that_points_outside_is_an_invalid_row(context, monkeypatch, word):
    monkeypatch.setattr(_columns, "SHORTEST_RUN", 2)
    table = load("recover")
    column = pa.array(table["signature"], pa.binary_view())
    ctypes.c_uint32.from_address(column.buffers()[1].address + 4 * word).value = 1 << 30
    table["address"][0] = b""
    found = context.recover(table["digest"], column, table["recovery_id"], "accept")
    expect_addresses(found, table["address"])
