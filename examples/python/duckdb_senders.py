"""Turns a Parquet file of blocks into one of their transactions, with DuckDB.

The input has the columns `number` and `rlp`, as bytes or hex. The result has `number`, `index`,
`hash`, `sender`, and the `reason` where that is null. A null block gives one row, of its reason.
"""

import argparse

import duckdb
import k1batch


def main(options: argparse.Namespace) -> None:
    with k1batch.Context() as context, duckdb.connect() as database:
        blocks = database.read_parquet(options.source).to_arrow_table()
        found = context.block_senders(
            blocks["rlp"],
            chain_id=options.chain_id,
            hashes=True,
            nulls="propagate",
            errors=options.errors,
        )
        table = found.to_table(hex=True)
        table = table.set_column(0, "number", blocks["number"].take(table["item"]))
        database.from_arrow(table).write_parquet(options.target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("--chain-id", type=int, required=True)
    parser.add_argument("--errors", choices=["raise", "null"], default="raise")
    main(parser.parse_args())
