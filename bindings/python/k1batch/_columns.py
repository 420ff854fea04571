"""Columns in any of their usual containers, as the few forms that the C calls take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from k1batch import _native

Bytes: TypeAlias = NDArray[np.uint8]
Sizes: TypeAlias = NDArray[np.int64]

_FIXED_STRINGS = (
    "NumPy's fixed strings (dtype S) gain and lose zero bytes at their ends: pass the list itself, "
    "np.array(items, dtype=object), or uint8 of shape (rows, bytes)"
)


class _ArrowArray(Protocol):
    def __arrow_c_array__(self) -> object: ...


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


_Container: TypeAlias = NDArray[Any] | _ArrowArray | _ArrowStream
BytesColumn: TypeAlias = Sequence[bytes | bytearray | memoryview] | _Container
NumberColumn: TypeAlias = Sequence[int] | _Container


@dataclass
class Ragged:
    """Row i is data[offsets[i] : offsets[i + 1]]."""

    data: Bytes
    offsets: NDArray[np.uint64]

    @classmethod
    def of(cls, data: Bytes, sizes: Sizes) -> "Ragged":
        return cls(data, np.concatenate([[0], np.cumsum(sizes)]).astype(np.uint64))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[Bytes]:
        return (self.data[start:end] for start, end in pairwise(self.offsets))

    def sizes(self) -> Sizes:
        ends = self.offsets.view(np.int64)
        return ends[1:] - ends[:-1]

    def gather(self, width: int) -> Bytes:
        """Each row, cut or filled up with zeros."""
        rows = np.zeros((len(self), width), np.uint8)
        _native.gather(self.data, self.offsets, rows)
        return rows


# An array is a row to a line, with adjacent bytes and a stride that is not negative.
Column: TypeAlias = Bytes | Ragged


def _arrow_or_numpy(name: str, column: Any) -> Any:  # noqa: ANN401
    """A pyarrow array without nulls for Arrow's containers, and otherwise the column itself."""
    if np.ma.is_masked(column):
        raise ValueError(f"{name}: a row is null")
    if isinstance(getattr(column, "dtype", None), np.dtype):  # Most of pandas, too.
        return np.asarray(column)
    from_pandas = getattr(getattr(column, "array", column), "__arrow_array__", None)
    if from_pandas is not None:
        column = from_pandas()
    if not hasattr(column, "__arrow_c_array__") and not hasattr(column, "__arrow_c_stream__"):
        return column
    import pyarrow as pa

    if hasattr(column, "__arrow_c_array__"):
        array = pa.array(column)
    else:
        chunks = pa.chunked_array(column)
        if pa.types.is_binary(chunks.type) and chunks.num_chunks > 1:
            chunks = chunks.cast(pa.large_binary())  # Together they may pass 2 GiB.
        array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if array.null_count:
        raise ValueError(f"{name}: row {array.is_null().index(True)} is null")
    return array


def _from_arrow(name: str, array: Any) -> Column:  # noqa: ANN401
    import pyarrow as pa

    first, count = array.offset, len(array)
    if count == 0:
        return np.empty((0, 0), np.uint8)
    if pa.types.is_binary_view(array.type):
        return _from_arrow(name, array.cast(pa.large_binary()))
    if pa.types.is_fixed_size_list(array.type) and array.type.value_type == pa.uint8():
        values: Bytes = _arrow_or_numpy(name, array.flatten()).to_numpy()
        return values.reshape(count, -1)
    if pa.types.is_fixed_size_binary(array.type):
        width = array.type.byte_width
        data = np.frombuffer(array.buffers()[1], np.uint8)
        return data[first * width : (first + count) * width].reshape(count, width)
    if array.type not in (pa.binary(), pa.large_binary()):
        raise TypeError(f"{name}: needs binary values, but has {array.type}")
    _, offsets, data = array.buffers()
    offset_type = np.uint32 if array.type == pa.binary() else np.uint64
    ends = np.frombuffer(offsets, offset_type, count=first + count + 1)[first:]
    return Ragged(np.frombuffer(data or b"", np.uint8), ends.astype(np.uint64, copy=False))


def _from_items(name: str, items: Sequence[Any]) -> Ragged:
    if not set(map(type, items)) <= {bytes}:
        for row, item in enumerate(items):
            if item is None or (isinstance(item, float) and np.isnan(item)):
                raise ValueError(f"{name}: row {row} is null")
            if isinstance(item, np.bytes_):
                raise TypeError(f"{name}: {_FIXED_STRINGS}")
            is_array = isinstance(item, np.ndarray) and item.dtype == np.uint8
            if not is_array and not isinstance(item, bytes | bytearray | memoryview):
                raise TypeError(f"{name}: row {row} is {type(item).__name__}, not bytes")
        items = list(map(bytes, items))
    sizes = np.fromiter(map(len, items), np.int64, len(items))
    return Ragged.of(np.frombuffer(b"".join(items), np.uint8), sizes)


def _from_numpy(name: str, array: NDArray[Any]) -> Column:
    if array.ndim == 1 and (array.dtype == object or len(array) == 0):
        return _from_items(name, array.tolist())
    if array.dtype.kind == "S":
        raise TypeError(f"{name}: {_FIXED_STRINGS}")
    if array.ndim == 1 and array.dtype.kind == "V":
        rows = array[:, np.newaxis].view(np.uint8)
    elif array.ndim == 2 and array.dtype == np.uint8:
        rows = array
    else:
        raise TypeError(
            f"{name}: needs uint8 of shape (rows, bytes), or one dimension of bytes, "
            f"but has {array.dtype} of shape {array.shape}"
        )
    if rows.strides[0] < 0 or rows.strides[1] != 1:
        rows = np.ascontiguousarray(rows)
    return rows


def read(name: str, column: BytesColumn) -> Column:
    """It shares the column's memory where that is contiguous."""
    source = _arrow_or_numpy(name, column)
    if isinstance(source, np.ndarray):
        return _from_numpy(name, source)
    if hasattr(source, "__arrow_c_array__"):
        return _from_arrow(name, source)
    if not isinstance(source, Sequence) or isinstance(source, bytes | bytearray | str | memoryview):
        raise TypeError(f"{name}: needs a column of bytes, but is {type(source).__name__}")
    return _from_items(name, source)


def as_ragged(column: Column) -> Ragged:
    if isinstance(column, Ragged):
        return column
    return Ragged.of(np.ascontiguousarray(column).ravel(), np.full(len(column), column.shape[1]))


def as_rows_if_alike(column: Column) -> Column:
    if not isinstance(column, Ragged) or len(column) == 0:
        return column
    sizes = column.sizes()
    if np.any(sizes != sizes[0]):
        return column
    return column.data[column.offsets[0] : column.offsets[-1]].reshape(len(column), sizes[0])


def fixed(name: str, column: Column, width: int, *, required: bool = False) -> Bytes:
    """Rows of one width. Any other is an error if that is required, or else made invalid."""
    rows = as_rows_if_alike(column)
    if isinstance(rows, np.ndarray) and rows.shape[1] == width:
        return rows
    ragged = as_ragged(rows)
    wrong = np.flatnonzero(ragged.sizes() != width)
    if required and len(wrong):
        size = ragged.sizes()[wrong[0]]
        raise ValueError(f"{name}: row {wrong[0]} has {size} bytes, but needs {width}")
    rows = ragged.gather(width)
    rows[wrong] = 0xFF  # Out of range for every key and signature.
    return rows


def read_numbers(name: str, column: NumberColumn) -> NDArray[Any]:
    source = _arrow_or_numpy(name, column)
    values = np.asarray(memoryview(source) if isinstance(source, bytes) else source)
    if values.ndim == 1 and values.dtype.kind in "Of":
        for row, value in enumerate(source if isinstance(source, Sequence) else values):
            if value is None or (isinstance(value, float) and np.isnan(value)):
                raise ValueError(f"{name}: row {row} is null")
            if not isinstance(value, int | np.integer):
                raise TypeError(f"{name}: row {row} is {type(value).__name__}, not an integer")
    elif values.ndim != 1 or values.dtype.kind not in "iub":
        raise TypeError(f"{name}: needs one dimension of integers")
    return values


def small_numbers(values: NDArray[Any]) -> Bytes:
    """One byte a row. A number that does not fit becomes one that is just as invalid."""
    if values.dtype != np.uint8:
        values = np.where((values >= 0) & (values < 127), values, 127)
    return np.ascontiguousarray(values, np.uint8)[:, np.newaxis]


def count_rows(**columns: Column) -> int:
    (first, rows), *others = ((name, len(column)) for name, column in columns.items())
    for name, count in others:
        if count != rows:
            raise ValueError(f"{name} has {count} rows, but {first} has {rows}")
    return rows
