"""Containers that are odd, that change during a call, or that share their parts."""

import contextlib
import sys
import time

import k1batch
import numpy as np
import pyarrow as pa
import pytest
from support import expect_addresses, load


@pytest.fixture(scope="module")
def cpu():
    with k1batch.Context("cpu", threads=1) as opened:
        yield opened


def test_a_null_pointer_among_numpys_objects_is_a_null(cpu):
    text = np.array([load("ethereum")["transaction"][0].hex(), None], object)
    raw = np.frompyfunc(bytes.fromhex, 1, 1)(text, where=np.array([True, False]), out=None)
    assert cpu.ethereum_senders(raw, nulls="propagate").valid.tolist() == [True, False]
    with pytest.raises(ValueError, match="row 1 is null"):
        cpu.ethereum_senders(raw)


def shrink(items):
    del items[1:]


def grow(items):
    items.extend(items * 50)


def reshape(array):
    array.shape = (1, array.size)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("change", [shrink, grow, reshape])
def test_a_column_may_change_at_any_moment_of_a_call(cpu, change):
    """A profiler's hook stands for another thread, and strikes at each event in turn."""
    table = load("schnorr")
    good = table["valid"].index(True)
    signatures, keys = ([table[name][good]] * 300 for name in ("signature", "pubkey"))
    message, state = table["message"][good], {"left": 0}

    def strike(*_):
        state["left"] -= 1
        if state["left"] == 0:
            change(state["column"])

    for moment in range(1, 400):
        column = [message] * 300
        if change is reshape:
            column = np.frombuffer(b"".join(column), np.uint8).reshape(300, -1).copy()
        state.update(left=moment, column=column)
        sys.setprofile(strike)
        try:
            with contextlib.suppress(ValueError):
                assert cpu.verify_schnorr(column, signatures, keys).all()
        finally:
            sys.setprofile(None)


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.binary_view(), pa.string()])
def test_a_dictionary_with_nulls_in_both_of_its_parts(cpu, kind):
    table = load("ethereum")
    raw = [x.hex() if kind == pa.string() else x for x in table["transaction"][:40]]
    values = pa.array([None] * 3 + raw + [None], kind)[3:]
    indices = [39, None, 40, *range(39)]
    whole = pa.DictionaryArray.from_arrays(pa.array(indices, pa.int16()), values)
    chunks = pa.chunked_array([whole[:1], whole[1:2], whole[2:]])
    found = cpu.ethereum_senders(chunks, nulls="propagate")
    known = [*table["address"][:40], b""]
    expect_addresses(found, [known[40 if i is None else i] for i in indices])


@pytest.mark.parametrize("growing", [False, True])
def test_chunks_that_share_a_dictionary_take_linear_time(cpu, growing):
    def seconds(rows):
        values = pa.array([i.to_bytes(8) for i in range(rows)])
        starts = range(0, rows, 512)
        column = pa.chunked_array(
            pa.DictionaryArray.from_arrays(
                np.arange(i, i + 512), values[: i + 512] if growing else values
            )
            for i in starts
        )
        times = []
        for _ in range(3):
            start = time.process_time()
            cpu.authorities(column)
            times.append(time.process_time() - start)
        return min(times)

    assert seconds(2**18) < 16 * seconds(2**15)
