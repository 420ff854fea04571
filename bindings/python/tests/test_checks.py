"""Each check on each container, and what is refused."""

import tracemalloc

import k1batch
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import CONTAINERS, each_container, expect_addresses, keep, load


@each_container
def test_ecdsa(context, hold):
    whole = load("ecdsa")
    for table in (whole, keep(whole, [len(each) == 33 for each in whole["pubkey"]])):
        columns = (hold(table[name]) for name in ("digest", "signature", "pubkey"))
        valid = context.verify_ecdsa(*columns, "accept", encoding="der")
        assert valid.dtype == bool
        assert valid.tolist() == table["valid"]


@each_container
def test_schnorr(context, hold):
    whole = load("schnorr")
    for table in (keep(whole, [len(each) == 32 for each in whole["message"]]), whole):
        columns = [hold(table[name]) for name in ("message", "signature", "pubkey")]
        assert context.verify_schnorr(*columns).tolist() == table["valid"]


@each_container
def test_tweaks(context, hold):
    table = load("tweak")
    columns = (hold(table[name]) for name in ("internal_key", "tweak", "output_key"))
    assert context.check_tweaks(*columns, table["parity"]).tolist() == table["valid"]


@each_container
def test_recovery(context, hold):
    table = load("recover")
    columns = hold(table["digest"]), hold(table["signature"]), table["recovery_id"]
    expect_addresses(context.recover(*columns, high_s="accept"), table["address"])


@each_container
def test_senders(context, hold):
    table = load("ethereum")
    found = context.ethereum_senders(hold(table["transaction"]))
    expect_addresses(found, table["address"])
    assert found.reasons[table["comment"].index("an unknown type")] == k1batch.Reason.UNKNOWN_TYPE
    assert found.reasons[table["comment"].index("a high s")] == k1batch.Reason.HIGH_S
    assert ((found.reasons == 0) == found.valid).all()


@pytest.mark.parametrize("hold", [list, bytes, np.array, pa.array, pl.Series, pd.Series])
def test_numbers(context, hold):
    table = load("recover")
    found = context.recover(
        table["digest"], table["signature"], hold(table["recovery_id"]), "accept"
    )
    expect_addresses(found, table["address"])


def test_recovered_keys_verify_under_the_same_rule(context):
    table = load("recover")
    rows = table["digest"], table["signature"]
    lenient = context.recover(*rows, table["recovery_id"], high_s="accept", pubkeys=True)
    strict = context.recover(*rows, table["recovery_id"], high_s="reject", errors="null")
    assert 0 < strict.valid.sum() < lenient.valid.sum()
    assert (context.verify_ecdsa(*rows, lenient.pubkeys, high_s="accept") == lenient.valid).all()
    verdicts = context.verify_ecdsa(*rows, lenient.pubkeys, high_s="reject", errors="null")
    assert (verdicts.valid == strict.valid).all()


def test_the_rule_for_high_s_has_no_default(context):
    for method in (context.verify_ecdsa, context.recover):
        with pytest.raises(TypeError, match="high_s"):
            method([], [], [])


def test_a_result_has_no_truth_value(context):
    for result in (context.ethereum_senders([b""]), context.recover([], [], [], "accept")):
        with pytest.raises(TypeError, match="valid.all"):
            bool(result)


@pytest.mark.filterwarnings("ignore:.*another form")
def test_malformed_values_are_invalid_rows(context):
    table = load("recover")
    digest, signature, id_ = (table[name][0] for name in ("digest", "signature", "recovery_id"))
    signatures = [signature, signature + b"\0", signature[:-1], b""]
    found = context.recover([digest] * 4, signatures, [id_] * 4, "accept", pubkeys=True)
    assert found.valid.tolist() == [True, False, False, False]
    for wrong in (id_ + 256, id_ - 256, id_ + 2**64):
        assert not context.recover([digest], [signature], [wrong], "accept").valid[0]
    for key in (b"", bytes(found.pubkeys[0]) + b"\0"):
        assert not context.verify_ecdsa([digest], [signature], [key], "accept")[0]
    assert context.verify_ecdsa([], [], [], "accept").shape == (0,)
    assert context.ethereum_senders(pa.array([], pa.binary())).addresses.shape == (0, 20)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"digests": [bytes(32), None]}, ValueError, "digests: row 1 is null"),
        ({"digests": pd.Series([bytes(32), np.nan])}, ValueError, "digests: row 1 is null"),
        ({"signatures": pl.Series([None, b""])}, ValueError, "signatures: row 0 is null"),
        ({"recovery_ids": pa.array([0, None])}, ValueError, "recovery_ids: row 1 is null"),
        ({"recovery_ids": [0, None]}, ValueError, "recovery_ids: row 1 is null"),
        ({"recovery_ids": np.ma.array([0, 0], mask=[0, 1])}, ValueError, "recovery_ids: .*null"),
        ({"recovery_ids": [0, 0.5]}, TypeError, "recovery_ids: row 1"),
        ({"recovery_ids": [0]}, ValueError, "recovery_ids has 1 rows, but digests has 2"),
        ({"digests": [bytes(32), bytes(31)]}, ValueError, "digests: row 1 has 31 bytes"),
        ({"digests": np.zeros((2, 33), np.uint8)}, ValueError, "digests: row 0 has 33 bytes"),
        ({"digests": np.zeros((2, 32), int)}, TypeError, "digests: needs uint8"),
        ({"digests": [bytes(32), "00" * 32]}, TypeError, "digests: row 1 is str"),
        ({"digests": ["00" * 32, "0g" * 32]}, ValueError, "digests: row 1 is not .* hex.*0g0g"),
        ({"digests": ["0x", "\ud800"]}, ValueError, "digests: row 1 is not .* hex"),
        ({"digests": pl.Series(["0x-1", "0x0x00"])}, ValueError, "digests: row 0 is not .* hex"),
        ({"digests": pa.array(["", "0x0"])}, ValueError, "digests: row 1 is not whole bytes"),
        ({"digests": pa.array([1, 2])}, TypeError, "digests: needs binary"),
        ({"digests": bytes(64)}, TypeError, "digests: needs a column"),
        ({"digests": np.array([bytes(32)] * 2)}, TypeError, "digests: .*dtype S.*dtype=object"),
        ({"signatures": list(np.array([bytes(64)] * 2))}, TypeError, "signatures: .*dtype S"),
        ({"digests": np.array([bytes(32), b"1"], "V32")}, TypeError, "digests: .*dtype S and V"),
        ({"digests": np.rec.fromarrays([[b"1" * 32] * 2])}, TypeError, "digests: .*records"),
        ({"errors": "skip"}, ValueError, "errors"),
        ({"nulls": "skip"}, ValueError, "nulls"),
        ({"high_s": "maybe"}, ValueError, "high_s"),
    ],
)
def test_bad_columns_are_named(context, change, error, message):
    good = {"digests": [bytes(32)] * 2, "signatures": [bytes(64)] * 2, "recovery_ids": [0, 0]}
    with pytest.raises(error, match=message):
        context.recover(**good | {"high_s": "accept"} | change)


def peak_of(call, *arguments):
    tracemalloc.start()
    call(*arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def test_contiguous_columns_are_not_copied(context):
    rows = np.full((100_000, 200), 0xFF, np.uint8)
    columns = rows[:, :32], pa.array([b"\xff" * 64] * len(rows)), rows[:, 100:133]
    assert peak_of(context.verify_ecdsa, *columns, "accept") < 16 * len(rows)


@pytest.mark.parametrize("name", ["Arrow, chunked", "Polars"])
def test_long_runs_are_not_copied(context, name):
    columns = [CONTAINERS[name]([b"\xff" * width] * 500_000) for width in (32, 64, 33)]
    assert peak_of(context.verify_ecdsa, *columns, "accept") < 16 * len(columns[0])


@pytest.mark.parametrize("name", ["list", "Arrow, chunked", "Arrow, views", "Polars", "pandas"])
def test_transactions_are_read_in_place(context, name):
    column = CONTAINERS[name]([b"\xff" * 500] * 20_000)
    pool = pa.proxy_memory_pool(before := pa.default_memory_pool())
    pa.set_memory_pool(pool)
    peak = peak_of(context.ethereum_senders, column)
    pa.set_memory_pool(before)
    assert peak + pool.max_memory() < 64 * len(column)


def test_a_call_of_many_slices():
    table = load("recover")
    many = {name: column * 30 for name, column in table.items()}
    found = k1batch.Context("reference", threads=1).recover(
        many["digest"], many["signature"], many["recovery_id"], "accept", pubkeys=True
    )
    expect_addresses(found, many["address"])
    assert (found.pubkeys[-160:] == found.pubkeys[:160]).all()


@pytest.mark.parametrize(
    "options", [{"backend": "reference"}, {"backend": "cpu", "max_cpu_engine": "libsecp256k1"}]
)
def test_libsecp256k1_alone(options):
    context, table = k1batch.Context(**options), load("ethereum")
    expect_addresses(context.ethereum_senders(table["transaction"]), table["address"])
    assert (context.info.backend, context.info.cpu_engine) == (options["backend"], "libsecp256k1")
