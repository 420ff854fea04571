"""Adds each transaction's sender to a table, with pandas.

    python pandas_senders.py IN.parquet OUT.parquet

The column `raw` has the transactions, as hex. The sender is null if one is invalid or null.
"""

import sys

import k1batch
import pandas as pd


def main(source: str, target: str) -> None:
    table = pd.read_parquet(source)
    with k1batch.Context() as context:
        table["sender"] = context.ethereum_senders(table["raw"], nulls="propagate").to_arrow(
            hex=True
        )
    table.to_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
