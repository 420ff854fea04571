"""Turns a Parquet file of blocks into one of their transactions, with Polars.

The input has the columns `number` and `rlp`, as bytes or hex. The result has `number`, `index`,
`hash`, `sender`, and the `reason` where that is null. A null block gives one row, of its reason.
"""

import argparse

import k1batch
import polars as pl


def main(options: argparse.Namespace) -> None:
    blocks = pl.read_parquet(options.source)
    with k1batch.Context() as context:
        found = context.block_senders(
            blocks["rlp"],
            chain_id=options.chain_id,
            hashes=True,
            nulls="propagate",
            errors=options.errors,
        )
    table = pl.DataFrame(found.to_table(hex=True))
    numbers = blocks["number"].gather(table["item"])
    table.select(numbers, pl.exclude("item")).write_parquet(options.target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("--chain-id", type=int, required=True)
    parser.add_argument("--errors", choices=["raise", "null"], default="raise")
    main(parser.parse_args())
