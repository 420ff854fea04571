"""Checks Taproot output keys through ctypes."""

from ctypes import CDLL, Structure, byref, c_char_p, c_size_t, c_void_p, create_string_buffer

k1batch = CDLL("libk1batch.so.0")
k1batch.k1b_status_string.restype = c_char_p
k1batch.k1b_close.restype = None


class Column(Structure):
    _fields_ = (("base", c_char_p), ("stride", c_size_t))


def check(status: int) -> None:
    """An error means that there are no verdicts. It never means a bad row."""
    if status != 0:
        raise RuntimeError(k1batch.k1b_status_string(status).decode())


def check_tweaks(context: c_void_p, rows: list[tuple[bytes, bytes, bytes, bytes]]) -> list[bool]:
    """Each row is an internal key, a tweak, an output key and a parity."""
    sizes = (32, 32, 32, 1)
    if any(tuple(map(len, row)) != sizes for row in rows):
        raise ValueError(f"the fields of a row must have the sizes {sizes}")
    columns = [Column(b"".join(row[i] for row in rows), size) for i, size in enumerate(sizes)]
    valid = create_string_buffer(len(rows))
    check(k1batch.k1b_tweak_check(context, c_size_t(len(rows)), *columns, valid))
    return [verdict == 1 for verdict in valid.raw]


def main() -> None:
    key = bytes.fromhex("f9cb7c47cefb7d35f02f8dc44d4c660629dcf1eadbb662113e3035697062bfef")
    tweak = bytes.fromhex("27ca64c092a959c7edc525ed45e845b1de6a7590d173fd2fad9133c8a779a1e3")
    output = bytes.fromhex("5bfe2026f02850775b9cff2414e11a4b1f317551a5ce0ccb0e4c93f70910da9a")
    context = c_void_p()
    check(k1batch.k1b_open(None, byref(context)))
    try:
        print(check_tweaks(context, [(key, tweak, output, b"\1"), (key, tweak, output, b"\0")]))
    finally:
        k1batch.k1b_close(context)


if __name__ == "__main__":
    main()
