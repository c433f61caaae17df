"""What a column's type declares. Unlike `import`, it guesses nothing from names or text."""

from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import types

from c45py.data.schema import MOST_VALUES, Attribute, Kind
from c45py.errors import quoted
from c45py.estimators.frames import MARKERS, Cells
from c45py.estimators.reading import typed
from c45py.io.fields import tidied
from c45py.io.importing.categories import LONGEST_VALUE, value_order
from c45py.io.tables.arrow import reading_of

SECONDS_PER_DAY = 86_400
UNWRITABLE = frozenset("\0\n\r")


def attribute_of(name: str, cells: Cells) -> tuple[Attribute, Any]:
    """With the cells to read, which are now a dictionary's if they are categories."""
    array = cells.array
    if kind := _numeric_kind(array if cells.unmarked is None else cells.unmarked):
        return Attribute(name, kind, reading=reading_of(array.type)), array
    if types.is_null(array.type):
        return Attribute(name, Kind.IGNORE), array
    if isinstance(array, pa.ExtensionArray):
        array = pa.array([None if cell is None else str(cell) for cell in array.to_pylist()])
    if not types.is_dictionary(array.type):
        array = array.dictionary_encode()
    is_declared = cells.is_declared or array.type.ordered
    met = array.dictionary if is_declared else array.dictionary.take(array.indices.unique())
    if len(met) > MOST_VALUES:
        raise ValueError(
            f"column {quoted(name)} has over {MOST_VALUES:,} different values; drop it, or give it"
            " a numeric type"
        )
    texts = (tidied(text or "") for text in met.cast(pa.string()).to_pylist())
    values = [text for text in dict.fromkeys(texts) if text and text not in MARKERS]
    check_texts(values, f"column {quoted(name)}")
    if not is_declared:
        values.sort(key=value_order)
    is_ordered = array.type.ordered and len(values) > 2
    return Attribute(name, Kind.DISCRETE if values else Kind.IGNORE, (*values,), is_ordered), array


def check_texts(texts: list[str], owner: str) -> None:
    """That a model file could hold them."""
    for text in texts:
        if not 0 < len(text.encode()) <= LONGEST_VALUE or not UNWRITABLE.isdisjoint(text):
            raise ValueError(
                f"{owner}: {quoted(text)} is empty, is longer than {LONGEST_VALUE} bytes, or has a"
                " line break or null character; rename it"
            )


def _numeric_kind(array: Any) -> Kind | None:
    if types.is_dictionary(array.type) or (cells := typed(array[:0])) is None:
        return None
    if cells.kind is Kind.TIMESTAMP and (cells := typed(array)):
        has_times = np.nansum(cells.values % SECONDS_PER_DAY)
        return Kind.TIMESTAMP if has_times else Kind.DATE
    return cells and cells.kind
