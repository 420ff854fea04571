"""The project's bundled vectors, and the containers that a column may come in."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

ROOT = Path(__file__).parents[3]


def load(kind):
    rows = list(csv.DictReader((ROOT / f"vectors/{kind}.csv").read_text().splitlines()))

    def decode(name, text):
        if name in ("valid", "recovery_id", "parity"):
            return int(text)
        return text if name == "comment" else bytes.fromhex(text.removeprefix("0x"))

    return {name: [decode(name, row[name]) for row in rows] for name in rows[0]}


def keep(table, wanted):
    return {
        name: [x for x, w in zip(each, wanted, strict=True) if w] for name, each in table.items()
    }


def matrix(items):
    return np.frombuffer(b"".join(items), np.uint8).reshape(len(items), -1)


def as_text(items):
    return [None if each is None else f"0x{each.hex()}" for each in items]


def if_alike(convert):
    return lambda items: convert(items) if len(set(map(len, items))) == 1 else items


CONTAINERS = {
    "list": list,
    "bytearrays": lambda items: tuple(map(bytearray, items)),
    "objects": lambda items: np.array(items, object),
    "objects, reversed": lambda items: np.array(items[::-1], object)[::-1],
    "matrix": if_alike(matrix),
    "Fortran order": if_alike(lambda items: np.asfortranarray(matrix(items))),
    "every other row": if_alike(lambda items: matrix(items).repeat(2, axis=0)[::2]),
    "every other byte": if_alike(lambda items: matrix(items).repeat(2, axis=1)[:, ::2]),
    "reversed rows": if_alike(lambda items: matrix(items[::-1])[::-1]),
    "Arrow, sliced": lambda items: pa.array([None, b"x", *items, None])[2:-1],
    "Arrow, large": lambda items: pa.array(items, pa.large_binary()),
    "Arrow, chunked": lambda items: pa.chunked_array([items[:7], [], items[7:]], pa.binary()),
    "Arrow, dictionary": lambda items: pa.array(items).dictionary_encode(),
    "Arrow, fixed": if_alike(
        lambda items: pa.array(items[:1] + items, pa.binary(len(items[0])))[1:]
    ),
    "Polars": lambda items: pl.concat([pl.Series(items[:9]), pl.Series(items[9:])], rechunk=False),
    "Polars, objects": lambda items: pl.Series(list(map(bytearray, items)), dtype=pl.Object),
    "Polars, arrays": if_alike(lambda items: pl.Series(matrix(items))),
    "pandas": pd.Series,
    "pandas, Arrow": lambda items: pd.Series(items, dtype="binary[pyarrow]"),
    "Arrow, views": lambda items: pa.array([b"x", *items], pa.binary_view())[1:],
    "hex": lambda items: [each.hex().upper() for each in items],
    "hex, lines": lambda items: np.array([f" \\x{each.hex()}\r\n" for each in items]),
    "hex, Arrow": lambda items: pa.chunked_array(
        [as_text(items[:1]), as_text(items[1:])], pa.string()
    ),
    "hex, Polars": lambda items: pl.Series(as_text(items)),
    "hex, pandas": lambda items: pd.Series(as_text(items)),
    "hex, categories": lambda items: pd.Series(as_text(items), dtype="category"),
}
each_container = pytest.mark.parametrize("hold", CONTAINERS.values(), ids=CONTAINERS)


def expect_addresses(found, expected):
    assert found.valid.tolist() == [bool(each) for each in expected]
    assert list(map(bytes, found.addresses)) == [each or bytes(20) for each in expected]


def rlp(base, content):
    """A string for a base of 0x80, and a list for 0xC0."""
    size = len(content).to_bytes(4).lstrip(b"\0")
    short = bytes([base + len(content)]) if len(content) < 56 else None
    return (short or bytes([base + 55 + len(size)]) + size) + content


def block_of(transactions, form="block"):
    held = rlp(
        0xC0, b"".join(each if each[0] >= 0xC0 else rlp(0x80, each) for each in transactions)
    )
    header = rlp(0xC0, b"".join(rlp(0x80, bytes(size)) for size in (32, 32, 20, 32, 32, 32, 256)))
    return {
        "list": held,
        "body": rlp(0xC0, held + b"\xc0"),
        "block": rlp(0xC0, header + held + b"\xc0\xc0"),
    }[form]


def well_formed_transactions():
    """Valid ones, and those with a high s."""
    table = load("ethereum")
    return keep(
        table,
        [x or c == "a high s" for x, c in zip(table["address"], table["comment"], strict=True)],
    )
