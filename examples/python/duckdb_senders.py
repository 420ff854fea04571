"""Adds each transaction's sender to a table, with DuckDB.

    python duckdb_senders.py IN.parquet OUT.parquet

The column `raw` has the transactions, as hex. The sender is null if one is invalid or null.
"""

import sys

import duckdb
import k1batch
import pyarrow as pa


def main(source: str, target: str) -> None:
    with k1batch.Context() as context, duckdb.connect() as database:

        def senders(raw: pa.ChunkedArray) -> pa.Array:
            return context.ethereum_senders(raw, nulls="propagate").to_arrow(hex=True)

        # Only a function with special handling of nulls may return one.
        database.create_function(
            "sender", senders, ["VARCHAR"], "VARCHAR", type="arrow", null_handling="special"
        )
        database.read_parquet(source).select("*, sender(raw) AS sender").write_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
