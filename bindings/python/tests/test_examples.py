"""The examples for each kind of table, on valid, invalid, null and misformed rows."""

import shutil
import subprocess
import sys

import k1batch
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from eth_hash.auto import keccak
from support import ROOT, as_text, block_of, keep, load

EXAMPLES = ROOT / "examples/python"


def run(*command, cwd):
    return subprocess.run(
        command, cwd=cwd, text=True, capture_output=True, timeout=300, check=False
    )


def blocks_and_their_table(first=0):
    table = load("ethereum")
    table = keep(table, table["address"])
    raw = [*table["transaction"][first:], b"\x7e\xc0"]
    blocks = [None, block_of(raw), block_of([]), block_of(raw)[:-1]]
    return pa.table({"number": [70, 71, 72, 73], "rlp": blocks}), {
        "number": [70, *[71] * len(raw), 73],
        "index": [None, *range(len(raw)), None],
        "hash": [None, *map(keccak, raw), None],
        "sender": [None, *table["address"][first:], None, None],
        "reason": ["null", *[None] * (len(raw) - 1), "unknown type", "malformed"],
    }


@pytest.mark.parametrize("library", ["polars", "pandas", "duckdb"])
def test_an_example_turns_blocks_into_a_table(library, tmp_path):
    blocks, expected = blocks_and_their_table()
    expected |= {name: as_text(expected[name]) for name in ("hash", "sender")}
    pq.write_table(blocks, tmp_path / "in")
    pq.write_table(blocks[:3], tmp_path / "whole")
    example = sys.executable, EXAMPLES / f"{library}_senders.py"

    refused = run(*example, "whole", "out", "--chain-id=8453", cwd=tmp_path)
    assert refused.returncode != 0 and "another chain" in refused.stderr
    assert not (tmp_path / "out").exists()
    done = run(*example, "in", "out", "--chain-id=1", "--errors=null", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert pq.read_table(tmp_path / "out").to_pydict() == expected


def test_the_dask_example_on_two_workers(tmp_path):
    # Dask looks for its route to an outside address, so it gets a network with only loopback.
    alone = "unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"
    if not shutil.which("ip") or run(*alone, "true", cwd=tmp_path).returncode != 0:
        pytest.skip("this machine cannot make a network namespace")
    (tmp_path / "in").mkdir()
    for i in range(8):
        pq.write_table(blocks_and_their_table(i)[0], tmp_path / f"in/{i}.parquet")
    options = "in", "out", "--workers=2", "--chain-id=1", "--errors=null"
    done = run(*alone, sys.executable, EXAMPLES / "dask_senders.py", *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    total = 0
    for i in range(8):
        expected = blocks_and_their_table(i)[1]
        assert pq.read_table(tmp_path / f"out/{i}.parquet").to_pydict() == expected
        total += len(expected["number"]) - 2
    # Each worker's one context has counted all the rows of its tasks.
    counts = [int(line.split()[0]) for line in done.stdout.splitlines()]
    assert (len(counts), sum(counts)) == (2, total)


def test_the_example_for_signed_messages(tmp_path):
    table = load("recover")
    pair = table["signature"][table["recovery_id"].index(0)]
    messages = ["", "cafe", "née " * 30, None, "a", "b"]
    signatures = [pair + b"\x1b"] * 4 + [bytes(65), pair]
    pq.write_table(
        pa.table({"message": messages, "signature": as_text(signatures)}), tmp_path / "in"
    )
    done = run(sys.executable, EXAMPLES / "signed_messages.py", "in", "out", cwd=tmp_path)
    assert done.returncode == 0 and "1 of 5 rows are in another form" in done.stderr

    signed = [
        b"\x19Ethereum Signed Message:\n%d%s" % (len(x), x) for x in map(str.encode, messages[:3])
    ]
    found = k1batch.Context("reference").recover(
        list(map(keccak, signed)), [pair] * 3, [0] * 3, "accept"
    )
    assert found.valid.all()
    assert pq.read_table(tmp_path / "out")["signer"].to_pylist() == [
        *found.to_arrow(hex=True).to_pylist(),
        None,
        None,
        None,
    ]
