"""Adds each transaction's sender to a table, with Polars.

    python polars_senders.py IN.parquet OUT.parquet

The column `raw` has the transactions, as hex. The sender is null if one is invalid or null.
"""

import sys

import k1batch
import polars as pl


def main(source: str, target: str) -> None:
    context = k1batch.Context()

    def senders(raw: pl.Series) -> pl.Series:
        return pl.Series(context.ethereum_senders(raw, nulls="propagate").to_arrow(hex=True))

    sender = pl.col("raw").map_batches(senders, pl.String, is_elementwise=True)
    pl.scan_parquet(source).with_columns(sender=sender).sink_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
