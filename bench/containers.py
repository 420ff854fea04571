"""Times each call of the Python package on each container, in ns a row.

K1BATCH_VECTORS=FOLDER python bench/containers.py [ROWS...]
"""

import csv
import os
import statistics
import sys
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import k1batch
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

Items = list[bytes]


def as_matrix(items: Items) -> object:
    is_ragged = len(set(map(len, items))) > 1
    return None if is_ragged else np.frombuffer(b"".join(items), np.uint8).reshape(len(items), -1)


CONTAINERS: dict[str, Callable[[Items], object]] = {
    "NumPy": as_matrix,
    "Arrow": pa.array,
    "chunked": lambda x: pa.chunked_array([x[i : i + 65536] for i in range(0, len(x), 65536)]),
    "Polars": pl.Series,
    "list": lambda items: [bytes(bytearray(each)) for each in items],  # Each is its own object.
    "pandas": lambda items: pd.Series([bytes(bytearray(each)) for each in items]),
    "hex": lambda items: pl.Series(items).bin.encode("hex"),
}


def load(name: str, *columns: str) -> list[list[Any]]:
    """Those columns of a file's valid rows."""
    with (Path(os.environ["K1BATCH_VECTORS"]) / name).open() as file:
        rows = [row for row in csv.DictReader(file) if row.get("valid") != "0"]
    numbers = ("recovery_id", "parity")
    return [[(int if x in numbers else bytes.fromhex)(row[x]) for row in rows] for x in columns]


def workloads(context: k1batch.Context) -> dict[str, tuple[Callable[..., Any], list[list[Any]]]]:
    recover = load("ethereum/mainnet_recover.csv", "digest", "signature", "recovery_id")
    keys = np.asarray(context.recover(recover[0], recover[1], recover[2], "accept", True).pubkeys)
    short_keys = [bytes([2 + key[64] % 2]) + bytes(key[1:33]) for key in keys]
    wallet = [each + bytes([27 + id_]) for each, id_ in zip(recover[1], recover[2], strict=True)]

    def ecdsa(*columns: Any, encoding: Any = "compact") -> object:  # noqa: ANN401
        return context.verify_ecdsa(columns[0], columns[1], columns[2], "accept", encoding)

    return {
        "ECDSA": (ecdsa, [*recover[:2], short_keys]),
        "DER, mixed keys": (
            lambda *x: ecdsa(*x, encoding="der"),
            load("bitcoin/block413567_ecdsa.csv", "digest", "signature", "pubkey"),
        ),
        "Schnorr": (
            context.verify_schnorr,
            load("bitcoin/block866342_schnorr.csv", "message", "signature", "pubkey"),
        ),
        "Tweak": (
            context.check_tweaks,
            load("bitcoin/block866342_tweak.csv", "internal_key", "tweak", "output_key", "parity"),
        ),
        "Recovery": (lambda a, b, c: context.recover(a, b, c, "accept"), recover),
        "ecrecover": (context.ecrecover, [recover[0], wallet]),
        "Senders": (
            context.ethereum_senders,
            load("ethereum/mainnet_transactions.csv", "transaction"),
        ),
    }


def hold(items: list[Any], container: str) -> object:
    if isinstance(items[0], bytes):
        return CONTAINERS[container](items)
    return (
        items if container == "list" else np.array(items, np.uint8 if container == "NumPy" else int)
    )


def seconds_of(call: Callable[..., Any], columns: list[object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        found = call(*columns)
        times.append(time.perf_counter() - start)
        if not getattr(found, "valid", found).all():
            raise RuntimeError("a valid row was refused")
    return statistics.median(times)


def main() -> None:
    csv.field_size_limit(1 << 25)
    context = k1batch.Context()
    calls = workloads(context)
    for count in map(int, sys.argv[1:] or (1, 100, 1_000_000)):
        print(f"\n{count:<16}", *(f"{name:>9}" for name in CONTAINERS))
        for name, (call, columns) in calls.items():
            rows = [list(islice(cycle(each), count)) for each in columns]
            cells = []
            for container in CONTAINERS:
                held = [hold(each, container) for each in rows]
                if any(each is None for each in held):
                    cells.append("")
                    continue
                cells.append(
                    f"{seconds_of(call, held, 5 if count > 10_000 else 101) / count * 1e9:.1f}"
                )
            print(f"{name:<16}", *(f"{cell:>9}" for cell in cells))


if __name__ == "__main__":
    main()
