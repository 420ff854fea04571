"""Maps a folder of Parquet files of blocks to one of their senders, on a Dask cluster.

Each file has the columns `number` and `rlp`. Its result has `number`, and a list of `senders` in
which an invalid transaction's is null. Every worker must see both folders.
"""

import argparse
from pathlib import Path

import k1batch
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client

SCHEMA = pa.schema({"number": pa.int64(), "senders": pa.list_(pa.binary())})


def senders_of(blocks: pa.RecordBatch, context: k1batch.Context) -> pa.RecordBatch:
    found = context.block_senders(blocks["rlp"], nulls="propagate")
    return pa.record_batch([blocks["number"], found.to_lists()], SCHEMA.names).cast(SCHEMA)


def convert(source: Path, folder: Path, context: k1batch.Context) -> None:
    partial = folder / f".{source.name}"  # A task that fails leaves no file that looks whole.
    with pq.ParquetFile(source) as reader, pq.ParquetWriter(partial, SCHEMA) as writer:
        for blocks in reader.iter_batches(2048, columns=["number", "rlp"]):
            writer.write_batch(senders_of(blocks, context))
    partial.rename(folder / source.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blocks", type=Path)
    parser.add_argument("senders", type=Path)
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
        client.gather(client.map(convert, files, folder=folder, context=context))
        for worker, info in client.run(lambda: context.info).items():
            print(info.cpu_rows + info.gpu_rows, "transactions on", worker)


if __name__ == "__main__":
    main()
