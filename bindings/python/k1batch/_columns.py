"""Where the rows of a column lie, whatever its container. Nothing here copies their bytes."""

import contextlib
import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Protocol, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from k1batch import _native
from k1batch._runs import SHORTEST_RUN, Runs

Bytes: TypeAlias = NDArray[np.uint8]
Matrix: TypeAlias = Bytes | Runs
Mask: TypeAlias = NDArray[np.bool_]

_FIXED_STRINGS = (
    "NumPy's fixed strings and records (dtype S and V) gain or lose zero bytes at their ends: pass "
    "the list itself, np.array(items, dtype=object), or uint8 of shape (rows, bytes)"
)
# Arrow's types by their ids, which are quicker to compare.
_TEXT = {pa.string().id, pa.large_string().id, pa.string_view().id}
_VIEWS = {pa.binary_view().id, pa.string_view().id}
_OFFSETS = {
    pa.binary().id: np.uint32,
    pa.string().id: np.uint32,
    pa.large_binary().id: np.uint64,
    pa.large_string().id: np.uint64,
}


class _ArrowArray(Protocol):
    def __arrow_c_array__(self) -> object: ...


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


_Container: TypeAlias = NDArray[Any] | _ArrowArray | _ArrowStream
BytesColumn: TypeAlias = Sequence[bytes | bytearray | memoryview | str | None] | _Container
NumberColumn: TypeAlias = Sequence[int | None] | _Container


@dataclass
class Misfits:
    """Rows of another type than a column needs, which count among its nulls."""

    rows: Mask
    complaint: str


@dataclass
class Column:
    """Its rows are a matrix of uint8, with adjacent bytes and a stride that is not negative. Or
    else each is a pair of uint64: the address and the size of bytes that the owner keeps."""

    rows: NDArray[Any] | Runs
    owner: object = None
    nulls: Mask | None = None
    is_text: bool = False
    misfits: Misfits | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> bytes:
        rows = self.rows[row : row + 1]
        return rows.tobytes() if self.is_matrix else ctypes.string_at(*rows[0].tolist())

    @property
    def is_matrix(self) -> bool:
        return isinstance(self.rows, Runs) or self.rows.itemsize == 1

    def spans(self) -> NDArray[np.uint64]:
        """They last as long as this column."""
        if isinstance(self.rows, Runs):
            return np.concatenate([Column(each).spans() for each in self.rows.matrices])
        if not self.is_matrix:
            return self.rows
        spans = np.full((len(self), 2), self.rows.shape[1], np.uint64)
        spans[:, 0] = np.arange(len(self)) * self.rows.strides[0] + self.rows.ctypes.data
        return spans

    def spans_between(self, first: int, last: int) -> NDArray[np.uint64]:
        if not isinstance(self.rows, Runs):
            return Column(self.rows[first:last]).spans()
        cuts = [first, *(each for each in self.rows.starts if first < each < last), last]
        return np.concatenate([Column(self.rows[a:b]).spans() for a, b in pairwise(cuts)])


def _is_null(item: object) -> bool:
    is_nan = isinstance(item, float | np.floating) and bool(np.isnan(item))
    return item is None or is_nan or type(item).__name__ == "NAType"  # That of pandas.


def _unwrap(column: Any) -> Any:  # noqa: ANN401
    """A NumPy array, a chunked array of pyarrow, or else the column itself."""
    if isinstance(column, list | np.ndarray | pa.ChunkedArray):
        return column
    if isinstance(column, pa.Array):
        return pa.chunked_array([column])
    if isinstance(getattr(column, "dtype", None), np.dtype):  # Most of pandas.
        return np.asarray(column)
    if str(getattr(column, "dtype", None)) == "Object":  # Polars would give Arrow their addresses.
        return list(column)
    from_pandas = getattr(getattr(column, "array", column), "__arrow_array__", None)
    if from_pandas is not None:
        return _unwrap(from_pandas())
    if hasattr(column, "__arrow_c_stream__"):
        return pa.chunked_array(column)
    if hasattr(column, "__arrow_c_array__"):
        return _unwrap(pa.array(column))
    return np.asarray(column) if hasattr(column, "to_numpy") else column  # The rest of pandas.


def _masked_rows(array: Any) -> Mask | None:  # noqa: ANN401
    if not np.ma.is_masked(array):
        return None
    return np.asarray(array.mask.reshape(len(array), -1).any(axis=1))


def _nulls_of(array: Any) -> Mask | None:  # noqa: ANN401
    return np.asarray(array.is_null()) if array.null_count else None


def _data(buffer: Any) -> Bytes:  # noqa: ANN401
    return np.frombuffer(buffer or b"", np.uint8)


def _offsets(chunk: Any) -> NDArray[Any]:  # noqa: ANN401
    kind, count = _OFFSETS[chunk.type.id], chunk.offset + len(chunk) + 1
    ends: NDArray[Any] = np.frombuffer(chunk.buffers()[1], kind, count)
    return ends[chunk.offset :]


def _matrix(name: str, chunk: Any, width: int | None) -> Bytes | None:  # noqa: ANN401
    """The rows, if their type has one width, or if they all have the one that is wanted."""
    first, count, kind = chunk.offset, len(chunk), chunk.type
    if pa.types.is_fixed_size_list(kind) and kind.value_type == pa.uint8():
        if chunk.flatten().null_count:
            raise ValueError(f"{name}: a byte of a row is null")
        size = kind.list_size
        data = _data(chunk.values.buffers()[1])[chunk.values.offset + first * size :]
    elif pa.types.is_fixed_size_binary(kind):
        size = kind.byte_width
        data = _data(chunk.buffers()[1])[first * size :]
    elif width and kind.id in _OFFSETS and kind.id not in _TEXT:
        ends, size = _offsets(chunk), width
        if ends[-1] - ends[0] != count * size or not (ends[1:] - ends[:-1] == size).all():
            return None
        data = _data(chunk.buffers()[2])[ends[0] :]
    else:
        return None
    return data[: count * size].reshape(count, size)


def _views(chunk: Any) -> tuple[Bytes, list[Bytes]]:  # noqa: ANN401
    _, views, *buffers = map(_data, chunk.buffers())
    return views[16 * chunk.offset :][: 16 * len(chunk)], buffers


def _runs(name: str, chunk: Any, width: int, most: int) -> list[Bytes]:  # noqa: ANN401
    """All of its rows, or none."""
    if not pa.types.is_binary_view(chunk.type):
        return [] if (matrix := _matrix(name, chunk, width)) is None else [matrix]
    views, buffers = _views(chunk)
    runs = []
    for buffer, offset, size in _native.runs_of_views(views, width, most):
        if buffer >= len(buffers) or offset + size > len(buffers[buffer]):
            return []
        runs.append(buffers[buffer][offset : offset + size].reshape(-1, width))
    return runs


def _long_runs(name: str, chunks: list[Any], width: int) -> Runs | None:
    most = sum(map(len, chunks)) // SHORTEST_RUN
    runs: list[Bytes] = []
    for chunk in chunks:
        if len(runs) == most or not (more := _runs(name, chunk, width, most - len(runs))):
            return None
        runs += more
    return Runs(runs) if runs else None


def _write_spans(name: str, chunk: Any, spans: NDArray[np.uint64]) -> None:  # noqa: ANN401
    if chunk.type.id in _OFFSETS:
        _native.spans_between(_offsets(chunk), _data(chunk.buffers()[2]), spans)
    elif chunk.type.id in _VIEWS:
        _native.spans_of_views(*_views(chunk), spans)
    elif (matrix := _matrix(name, chunk, None)) is not None:
        spans[:] = Column(matrix).spans()
    elif not pa.types.is_null(chunk.type):
        raise TypeError(f"{name}: needs binary values or hex text, but has {chunk.type}")


def _nulls_at(values: Any, indices: NDArray[np.int64]) -> Mask:  # noqa: ANN401
    if pa.types.is_null(values.type) or values.buffers()[0] is None:
        return np.full(len(indices), pa.types.is_null(values.type))
    bits = indices + values.offset
    return np.asarray(_data(values.buffers()[0])[bits >> 3] >> (bits & 7) & 1 == 0)


def _entries(name: str, values: Any, indices: NDArray[np.int64]) -> Column:  # noqa: ANN401
    """Those of a dictionary, in a time that does not grow with it: many chunks may share one."""
    spans, nulls = np.zeros((len(indices), 2), np.uint64), _nulls_at(values, indices)
    if values.type.id in _OFFSETS:
        ends = _offsets(values)
        both = np.empty((2 * len(indices), 2), np.uint64)
        pairs = np.append(np.stack([ends[indices], ends[indices + 1]], axis=1), ends[:1])
        _native.spans_between(pairs, _data(values.buffers()[2]), both)
        return Column(both[::2], None, nulls)
    if values.type.id in _VIEWS:
        views, buffers = _views(values)
        own = views.reshape(-1, 16)[indices].ravel()  # A short entry lies in its view.
        _native.spans_of_views(own, buffers, spans)
        return Column(spans, own, nulls)
    if (matrix := _matrix(name, values, None)) is not None:
        spans[:, 0], spans[:, 1] = indices * matrix.shape[1] + matrix.ctypes.data, matrix.shape[1]
    else:
        _write_spans(name, values, spans)
    return Column(spans, None, nulls)


def _from_dictionary(name: str, chunks: list[Any]) -> Column:
    """Its rows point into the dictionaries."""
    count, first, owners = sum(map(len, chunks)), 0, [*chunks]
    rows, mask = np.zeros((count, 2), np.uint64), np.ones(count, np.bool_)
    for chunk in chunks:
        places = first + np.flatnonzero(np.asarray(chunk.indices.is_valid()))
        indices = chunk.indices.drop_null().cast(pa.int64()).to_numpy()
        first += len(chunk)
        if len(indices) == 0:
            continue
        if indices.min() < 0 or indices.max() >= len(chunk.dictionary):
            raise ValueError(f"{name}: an index lies outside its dictionary")
        entries = _entries(name, chunk.dictionary, indices)
        rows[places], mask[places] = entries.spans(), entries.nulls
        owners.append(entries.owner)
    rows[mask] = 0
    return Column(rows, owners, mask if mask.any() else None, chunks[0].type.value_type.id in _TEXT)


def _from_arrow(name: str, array: Any, width: int | None) -> Column:  # noqa: ANN401
    chunks = [chunk for chunk in array.chunks if len(chunk)]
    if chunks and pa.types.is_dictionary(array.type):
        return _from_dictionary(name, chunks)
    nulls = _nulls_of(array)
    if len(chunks) == 1 and (matrix := _matrix(name, chunks[0], width)) is not None:
        return Column(matrix, array, nulls)
    if width and (runs := _long_runs(name, chunks, width)) is not None:
        return Column(runs, array, nulls)
    spans, first = np.empty((len(array), 2), np.uint64), 0
    for chunk in chunks:
        _write_spans(name, chunk, spans[first : first + len(chunk)])
        first += len(chunk)
    if nulls is not None:
        spans[nulls] = 0
    return Column(spans, array, nulls, array.type.id in _TEXT)


def _usual_items(name: str, items: list[Any]) -> tuple[list[Any], Misfits | None]:
    """All bytes or all text, whichever most are, and None."""
    is_text = sum(isinstance(x, str) - isinstance(x, bytes | bytearray) for x in items) > 0
    misfits = None
    usual: list[bytes | str | None] = []
    for row, item in enumerate(items):
        is_array = isinstance(item, np.ndarray) and item.dtype == np.uint8
        if isinstance(item, np.bytes_):
            raise TypeError(f"{name}: {_FIXED_STRINGS}")
        if not is_text and (is_array or isinstance(item, bytes | bytearray | memoryview)):
            usual.append(bytes(item))
        elif is_text and isinstance(item, str):
            usual.append(item.encode(errors="replace").decode())
        elif _is_null(item):
            usual.append(None)
        else:
            if misfits is None:
                wanted = "text, as most are" if is_text else "bytes"
                complaint = f"{name}: row {row} is {type(item).__name__}, not {wanted}"
                misfits = Misfits(np.zeros(len(items), np.bool_), complaint)
            misfits.rows[row] = True
            usual.append(None)
    return usual, misfits


def _from_items(name: str, items: list[Any] | NDArray[np.object_]) -> Column:
    count = len(items)  # Once, since another thread may change a list.
    spans, nulls = np.empty((count, 2), np.uint64), np.empty(count, np.bool_)
    source = items if isinstance(items, list) else (items.ctypes.data, items.strides[0])
    held = _native.Held(source, np.bytes_, np.empty(count, np.uint64), spans, nulls)
    if held.is_unusual:
        usual, misfits = _usual_items(name, list(items))
        return replace(_from_items(name, usual), misfits=misfits)
    return Column(spans, held, nulls if held.has_nulls else None, held.has_text)


def _from_numpy(name: str, array: NDArray[Any]) -> Column:
    if array.ndim == 1 and array.dtype == object and not np.ma.is_masked(array):
        return _from_items(name, np.asarray(array))  # A subclass could give any length.
    if array.ndim == 1 and (array.dtype.kind in "OUT" or len(array) == 0):
        return _from_items(name, array.tolist())  # A masked item becomes None.
    if array.dtype.kind in "SV":
        raise TypeError(f"{name}: {_FIXED_STRINGS}")
    rows = np.asarray(array)
    if rows.ndim != 2 or rows.dtype != np.uint8:
        raise TypeError(
            f"{name}: needs uint8 of shape (rows, bytes), or one dimension of bytes, "
            f"but has {array.dtype} of shape {array.shape}"
        )
    if rows.strides[0] < 0 or rows.strides[1] != 1:
        rows = np.ascontiguousarray(rows)
    return Column(rows, None, _masked_rows(array))


def locate(name: str, column: BytesColumn, width: int | None = None) -> Column:
    """`width` is the one that its rows are likely to have, and more than fits inside a view."""
    source = _unwrap(column)
    if isinstance(source, np.ndarray):
        return _from_numpy(name, source.view())  # No other thread can reshape this one.
    if isinstance(source, pa.ChunkedArray):
        return _from_arrow(name, source, width)
    if not isinstance(source, Sequence) or isinstance(source, bytes | bytearray | str | memoryview):
        raise TypeError(f"{name}: needs a column of bytes, but is {type(source).__name__}")
    return _from_items(name, source if isinstance(source, list) else list(source))


def numbers_of(name: str, column: NumberColumn) -> tuple[NDArray[Any], Mask | None, Misfits | None]:
    """The numbers, and which are null or no integers. pandas has floats where there are nulls."""
    source, nulls = _unwrap(column), None
    if isinstance(source, pa.ChunkedArray):
        if pa.types.is_dictionary(source.type):
            source = source.cast(source.type.value_type)
        nulls = _nulls_of(source)
    elif isinstance(source, list):
        with contextlib.suppress(TypeError, ValueError):
            source = bytes(source)  # Far quicker than NumPy, if each is a byte.
    else:
        nulls = _masked_rows(source)
    values = np.asarray(memoryview(source) if isinstance(source, bytes) else source).view()
    if values.ndim != 1 or values.dtype.kind not in "iubfO":
        raise TypeError(f"{name}: needs one dimension of integers")
    if values.dtype.kind in "iub":
        return values, nulls, None
    if values.dtype.kind == "f":
        missing = np.isnan(values)
        wrong = ~missing & (values != np.floor(values))
    else:
        missing = np.array([_is_null(value) for value in values], np.bool_)
        wrong = ~missing & np.array([not isinstance(x, int | np.integer) for x in values], np.bool_)
    complaint = f"{name}: row {wrong.argmax()} is not an integer" if wrong.any() else ""
    missing |= wrong if nulls is None else wrong | nulls
    return (
        np.where(missing, 0, values),
        missing if missing.any() else None,
        Misfits(wrong, complaint) if complaint else None,
    )
