"""Arrow's columns, and the Parquet files that hold them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from pyarrow import parquet, types

from c45py._kernels.parse.texts import Texts
from c45py.arrays import Array, Doubles
from c45py.data.readings import DURATIONS, FIFTEEN_DIGITS, Reading
from c45py.data.schema import Attribute, Kind
from c45py.errors import InputError, quoted
from c45py.io.source import Source
from c45py.io.tables.table import EPOCH_SECONDS, Omissions, Table, Typed

CELLS_PER_BLOCK = 1 << 20
FEWEST_ROWS_PER_BLOCK = 256
PERIODS = "pandas.period"
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


class ArrowBlock(NamedTuple):
    batch: Any
    lines: Array
    is_unterminated: bool = False

    @property
    def numbers(self) -> Array:
        return self.lines

    def take(self, rows: Array) -> Self:
        places = np.arange(len(self.lines))[rows]
        return self._replace(batch=self.batch.take(places), lines=self.lines[places])

    def texts(self, column: int) -> Texts:
        cells = self._column(column)
        if not has_text(cells.type):
            cells = pa.nulls(len(cells), pa.string())
        elif types.is_duration(cells.type):
            cells = pa.array(_moments(cells).values, from_pandas=True)
        cells = cells.cast(pa.string()).fill_null("")
        _, offsets, content = cells.buffers()
        edges = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
        text = content[edges[0] : edges[-1]].to_pybytes() if content else b""
        return Texts(text + bytes(8), edges - edges[0], np.arange(len(cells), dtype=np.int32))

    def typed(self, column: int) -> Typed | None:
        cells = self._column(column)
        kind = cells.type
        if types.is_float32(kind):
            return Typed(widened(cells.to_numpy(zero_copy_only=False)), Kind.CONTINUOUS, False)
        if types.is_decimal(kind):
            cells = cells.cast(pa.string())  # which rounds it as any other format would
        elif types.is_temporal(kind) and not types.is_interval(kind):
            return _moments(cells)
        elif not (types.is_integer(kind) or types.is_floating(kind)):
            return None
        values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return Typed(values + 0.0, Kind.CONTINUOUS, has_text=False)

    def _column(self, column: int) -> Any:
        cells = self.batch.column(column)
        if (starts := _starts_of_periods(cells, self.batch.field(column))) is not None:
            return starts
        if isinstance(cells, pa.ExtensionArray):
            is_uuid = cells.type == pa.uuid()
            return pa.array([c and str(c) for c in cells.to_pylist()]) if is_uuid else cells.storage
        return cells.dictionary_decode() if types.is_dictionary(cells.type) else cells


def _moments(cells: Any) -> Typed:
    """Zoned ones are held in UTC already."""
    if types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("s"))
    kind, is_null = cells.type, cells.is_null().to_numpy(zero_copy_only=False)
    ticks = cells.view(pa.int32() if kind.bit_width == 32 else pa.int64()).fill_null(0).to_numpy()
    if types.is_duration(kind):
        spans = np.where(is_null, np.nan, ticks / PER_SECOND[kind.unit])
        return Typed(spans, Kind.CONTINUOUS, has_text=False, is_duration=True)
    seconds = np.where(is_null, np.nan, ticks // PER_SECOND[kind.unit])
    if types.is_time(kind):
        return Typed(seconds, Kind.TIME, has_text=False)
    return Typed(seconds + EPOCH_SECONDS, Kind.TIMESTAMP, has_text=False)


def has_text(kind: Any) -> bool:
    if types.is_dictionary(kind):
        return has_text(kind.value_type)
    is_nested = types.is_nested(getattr(kind, "storage_type", kind))
    return not (is_nested or types.is_interval(kind) or "binary" in str(kind))


def declared_attributes(batch: Any) -> dict[int, Attribute]:
    """Columns that hold no single values, ordered categories, and numbers with a reading."""
    declared = {}
    for number, field in enumerate(batch.schema):
        if not has_text(field.type):
            declared[number] = Attribute(field.name, Kind.IGNORE)
        elif types.is_dictionary(field.type) and field.type.ordered:
            values = batch.column(number).dictionary.cast(pa.string()).to_pylist()
            declared[number] = Attribute(field.name, Kind.DISCRETE, tuple(values), ordered=True)
        elif (reading := reading_of(field.type)) != Reading():
            declared[number] = Attribute(field.name, Kind.CONTINUOUS, reading=reading)
    return declared


def reading_of(kind: Any) -> Reading:
    """What later readers must know of a type, since other programs will have changed it."""
    return Reading(single=types.is_float32(kind), features=(DURATIONS,) * types.is_duration(kind))


def widened(singles: Array) -> Doubles:
    """So that 0.1 stays 0.1."""
    cells = pa.array(singles.ravel()).cast(pa.string()).cast(pa.float64())
    doubles: Doubles = cells.to_numpy().reshape(singles.shape) + 0.0
    return doubles


def undo_widening(numbers: Doubles) -> None:
    """A cast makes float32's 0.1 into 0.10000000149011612, which is above a threshold of 0.1."""
    singles = numbers.astype(np.float32)
    with np.errstate(invalid="ignore"):
        was_single = np.abs(singles - numbers) <= FIFTEEN_DIGITS * np.abs(numbers)
    numbers[was_single] = widened(singles[was_single])


def _starts_of_periods(cells: Any, field: Any) -> Any | None:
    """pandas stores them as counts from 1970, in units that only it can interpret."""
    if getattr(field.type, "extension_name", "") == PERIODS:  # pandas is loaded, and has said so
        unit, cells = field.type.freq, cells.storage
    elif (metadata := field.metadata or {}).get(b"ARROW:extension:name") == PERIODS.encode():
        unit = json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    else:
        return None
    try:
        import pandas as pd
    except ImportError:
        raise InputError(
            f"column {quoted(field.name)} holds pandas' periods; install pandas, or save dates"
        ) from None
    periods = pd.PeriodIndex.from_ordinals(cells.fill_null(pd.NaT.value).to_numpy(), freq=unit)
    return pa.array(periods.to_timestamp())


def parquet_table(source: Source) -> Table:
    def batches() -> Iterator[Any]:
        try:
            file = parquet.ParquetFile(source.stream(), pre_buffer=False)
            schema = file.schema_arrow
            size = max(FEWEST_ROWS_PER_BLOCK, CELLS_PER_BLOCK // max(1, len(schema)))
            yield from file.iter_batches(size, use_threads=False)
            if not file.metadata.num_rows:
                yield pa.RecordBatch.from_pylist([], schema)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"cannot read {source.name} as Parquet: {error}") from None

    def blocks(omissions: Omissions) -> Iterator[ArrowBlock]:
        n_rows = 0
        for batch in batches():
            yield ArrowBlock(batch, n_rows + 1 + np.arange(len(batch)))
            n_rows += len(batch)

    first = next(batches())
    return Table(
        source.name, first.schema.names, blocks, unit="row", declared=declared_attributes(first)
    )
