"""Checks the Taproot output keys of a table."""

import k1batch
import pyarrow as pa


def main() -> None:
    key = bytes.fromhex("f9cb7c47cefb7d35f02f8dc44d4c660629dcf1eadbb662113e3035697062bfef")
    tweak = bytes.fromhex("27ca64c092a959c7edc525ed45e845b1de6a7590d173fd2fad9133c8a779a1e3")
    output = bytes.fromhex("5bfe2026f02850775b9cff2414e11a4b1f317551a5ce0ccb0e4c93f70910da9a")
    table = pa.table(
        {"key": [key] * 2, "tweak": [tweak] * 2, "output": [output] * 2, "parity": [1, 0]}
    )
    with k1batch.Context() as context:
        valid = context.check_tweaks(table["key"], table["tweak"], table["output"], table["parity"])
    print(valid.tolist())


if __name__ == "__main__":
    main()
