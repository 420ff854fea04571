"""Maps a folder of Parquet files of blocks to one of their transactions, on a Dask cluster.

Each file has the columns `number` and `rlp`. Its result has `number`, `index`, `hash`, `sender`,
and the `reason` where that is null. Every worker must see both folders.
"""

import argparse
from pathlib import Path

import k1batch
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client

SCHEMA = pa.schema(
    {
        "number": pa.int64(),
        "index": pa.int64(),
        "hash": pa.binary(32),
        "sender": pa.binary(20),
        "reason": pa.string(),
    }
)


def convert(
    source: Path, folder: Path, context: k1batch.Context, options: argparse.Namespace
) -> None:
    partial = folder / f".{source.name}"  # A task that fails leaves no file that looks whole.
    with pq.ParquetFile(source) as reader, pq.ParquetWriter(partial, SCHEMA) as writer:
        for blocks in reader.iter_batches(2048, columns=["number", "rlp"]):
            table = context.block_senders(
                blocks["rlp"],
                chain_id=options.chain_id,
                hashes=True,
                nulls="propagate",
                errors=options.errors,
            ).to_table()
            numbers = blocks["number"].take(table["item"].combine_chunks())
            writer.write_table(table.set_column(0, "number", numbers).cast(SCHEMA))
    partial.rename(folder / source.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blocks", type=Path)
    parser.add_argument("senders", type=Path)
    parser.add_argument("--chain-id", type=int, required=True)
    parser.add_argument("--errors", choices=["raise", "null"], default="raise")
    parser.add_argument(
        "--scheduler", help="its address; without one, the cluster is on this machine"
    )
    parser.add_argument("--workers", type=int, default=1, help="of that local cluster")
    options = parser.parse_args()
    files, folder = sorted(options.blocks.resolve().glob("*.parquet")), options.senders.resolve()
    if not files or folder == options.blocks.resolve():
        parser.error("give a folder with .parquet files, and another for the results")
    folder.mkdir(exist_ok=True)

    # Each task gets a pickled copy, and all copies on a worker share one context. That has a thread
    # for each CPU, so one worker for each machine is enough.
    local = {} if options.scheduler else {"n_workers": options.workers, "dashboard_address": None}
    with Client(options.scheduler, **local) as client, k1batch.Context() as context:
        client.gather(client.map(convert, files, folder=folder, context=context, options=options))
        for worker, info in client.run(lambda: context.info).items():
            print(info.cpu_rows + info.gpu_rows, "transactions on", worker)


if __name__ == "__main__":
    main()
