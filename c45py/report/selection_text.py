"""What was chosen before learning."""

from collections.abc import Iterator

import numpy as np

from c45py.data.schema import Schema
from c45py.errors import counted
from c45py.select.selection import Selection


def selection_text(selection: Selection, schema: Schema) -> Iterator[str]:
    n_dropped = selection.n_offered - len(selection.kept)
    yield f"\n{counted(n_dropped, 'attribute') if n_dropped else 'No attributes'} winnowed\n"
    if n_dropped and selection.importances:
        yield "Estimated importance of remaining attributes:\n\n"
        for attribute, importance in selection.importances.items():
            rise = int(float((np.float32(importance) - 1) * 100) + 0.5)
            figure = str(rise) if importance >= 1.005 else "<1"
            yield f"{figure:>7}%  {schema.attributes[attribute].name}\n"
