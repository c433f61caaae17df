"""Arrays and pandas, polars and Arrow tables, as Arrow's columns."""

import contextlib
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.utils import check_array

from c45py.arrays import Array
from c45py.errors import quoted
from c45py.io.tables.arrow import has_text

MARKERS = ("?", "N/A")  # these may stand among numbers or dates
DECIMALS_SAMPLED = 200
SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


class MixedColumn(ValueError, TypeError):
    """scikit-learn expects a TypeError for it."""


class Cells(NamedTuple):
    """One column."""

    array: Any
    # Whether a dictionary lists a column's possible values, and not just those met so far.
    is_declared: bool = False
    unmarked: Any = None  # if it has markers, and so is held as text: its other cells


class Frame:
    """What a user gave as X."""

    def __init__(self, source: Any, names: Sequence[Any] | None) -> None:
        self.source, self.names = source, _checked_names(names)
        self.labels = None if self.names else names  # such as whole numbers
        self.n_rows: int = source.shape[0]
        self.n_columns: int = source.shape[1]

    def name(self, place: int) -> str:
        return f"x{place}" if self.names is None else self.names[place]

    def numbers(self) -> Array | None:
        """All of it, in single or double precision, if it can be had so without Arrow."""
        return None

    def column(self, place: int) -> Cells:
        try:
            cells = self._column(place)
        except (pa.ArrowException, OverflowError) as error:
            raise MixedColumn(
                f"column {quoted(self.name(place))}: the argument must be all strings, all numbers"
                f" or all of another one type; convert the column ({error})"
            ) from None
        array = _whole(cells.array)
        if array.type == pa.string_view():  # Arrow cannot pick rows from these
            array = array.cast(pa.large_string())
        if not has_text(array.type):
            raise ValueError(
                f"column {quoted(self.name(place))} holds {array.type}, not single values;"
                " convert it or drop it"
            )
        return cells._replace(array=array)

    def select(self, places: list[int]) -> Any:
        """Some columns, in a table of the type given."""
        return self.source[:, places]

    def _column(self, place: int) -> Cells:
        raise NotImplementedError


class _NumPyFrame(Frame):
    def numbers(self) -> Array | None:
        table: Array = self.source
        if table.dtype in (DOUBLE, SINGLE):
            return table
        return table.astype(float) if table.dtype.kind in "iuf" else None

    def _column(self, place: int) -> Cells:
        column = self.source[:, place]
        if column.dtype.kind in "ST":
            column = column.astype(str if column.dtype.kind == "S" else object)
        return _cells_of(column.astype(column.dtype.newbyteorder("="), copy=False))


class _PandasFrame(Frame):
    def numbers(self) -> Array | None:
        kinds = set(self.source.dtypes.tolist())
        if kinds == {SINGLE}:
            return np.asarray(self.source)
        is_plain = all(
            isinstance(kind, np.dtype) and (kind == DOUBLE or kind.kind in "iu") for kind in kinds
        )
        return self.source.to_numpy(float) if is_plain else None

    def select(self, places: list[int]) -> Any:
        return self.source.iloc[:, places]

    def _column(self, place: int) -> Cells:
        source = self.source
        column = source.iloc[:, place] if self.names is None else source[self.names[place]]
        kind = column.dtype
        if isinstance(kind, np.dtype):
            return _cells_of(column.to_numpy())
        if isinstance(kind, pd.PeriodDtype):
            return Cells(pa.array(column.dt.to_timestamp()))
        if isinstance(kind, pd.IntervalDtype):
            column = column.astype("category")
        if not isinstance(column.dtype, pd.CategoricalDtype):
            return Cells(pa.array(column))
        cells, values = column.array, column.dtype.categories
        if values.dtype.kind not in "biuf":
            values = values.astype(str)  # intervals and dates are named as pandas writes them
        indices = pa.array(cells.codes, mask=cells.codes < 0)
        dictionary = _whole(pa.array(values.array))
        array = pa.DictionaryArray.from_arrays(indices, dictionary, ordered=cells.ordered)
        return Cells(array, is_declared=True)


class _PolarsFrame(Frame):
    def _column(self, place: int) -> Cells:
        return Cells(self.source.to_series(place).to_arrow())


class _ArrowFrame(Frame):
    def select(self, places: list[int]) -> Any:
        return self.source.select(places)

    def _column(self, place: int) -> Cells:
        return Cells(self.source.column(place))


def frame_of(X: Any) -> Frame:
    frame = _frame_of(X)
    if not (frame.n_rows and frame.n_columns):
        check_array(np.empty((frame.n_rows, frame.n_columns)))  # for scikit-learn's usual words
    return frame


def _frame_of(X: Any) -> Frame:
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind != "c":
        return _NumPyFrame(X, None)
    if isinstance(X, pd.DataFrame):
        return _PandasFrame(X, X.columns.tolist())
    if isinstance(X, pa.Table | pa.RecordBatch):
        index = (X.schema.pandas_metadata or {}).get("index_columns", [])  # which is no feature
        X = X.select([place for place, name in enumerate(X.column_names) if name not in index])
        return _ArrowFrame(X, X.column_names)
    if (polars := sys.modules.get("polars")) and isinstance(X, polars.DataFrame):
        return _PolarsFrame(X, X.columns)
    if polars and isinstance(X, polars.LazyFrame):
        raise ValueError("X is a LazyFrame; give X.collect()")
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(np.ma.getmaskarray(X), np.nan if X.dtype.kind == "f" else None, X.data)  # type: ignore[arg-type]
    table = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    if table.dtype.kind == "U" and not isinstance(X, np.ndarray):
        table = np.array(X, object)  # or a list's numbers would become strings
    return _NumPyFrame(table, None)


def _checked_names(names: Sequence[Any] | None) -> list[str] | None:
    """As in scikit-learn, only strings are names."""
    if names is None or not any(isinstance(name, str) for name in names):
        return None
    for name in names:
        if not isinstance(name, str):
            raise ValueError(f"column {name!r} is not named by a string, as others are; rename it")
    check_distinct(names)
    return list(names)


def check_distinct(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"X has more than one column {quoted(twice)}; rename one")


def _whole(array: Any) -> Any:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def _decimals(column: Array) -> Any | None:
    """Finding their type takes Arrow far longer than reading them, so the first few show it."""
    first = pa.array(column[:DECIMALS_SAMPLED], from_pandas=True)
    if pa.types.is_decimal128(first.type):
        with contextlib.suppress(pa.ArrowException, TypeError):  # a later one does not fit
            return pa.array(column, pa.decimal128(38, first.type.scale), from_pandas=True)
    return None


def _cells_of(column: Array) -> Cells:
    try:
        if column.dtype == object and (decimals := _decimals(column)) is not None:
            return Cells(decimals)
        return Cells(pa.array(column, from_pandas=True))
    except pa.ArrowInvalid, pa.ArrowTypeError:
        is_marker = np.array([isinstance(cell, str) and cell in MARKERS for cell in column])
        unmarked = pa.array(np.where(is_marker, None, column), from_pandas=True)  # type: ignore[call-overload]
        texts = unmarked.cast(pa.string()).to_numpy(zero_copy_only=False)
        return Cells(pa.array(np.where(is_marker, column, texts), pa.string()), unmarked=unmarked)
