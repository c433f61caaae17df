"""Reads cases to be scored, a block at a time, so that memory does not grow with the file."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array
from c45py.data.arithmetic import with_formulas
from c45py.data.dataset import Cases, Dataset, class_labels
from c45py.data.schema import Attribute, Kind, Schema
from c45py.errors import InputError
from c45py.io.cases.dialect import Dialect, detect_for_scoring
from c45py.io.cases.fields import Field, fields_of
from c45py.io.cases.reader import CaseReader
from c45py.io.text import Place, Text
from c45py.workers import Workers

BLOCK_BYTES = 6 << 20


class Batch(NamedTuple):
    dataset: Dataset  # every case, whether or not its class is given
    given: Array  # negative where it is not
    names: list[str] | None  # from the label attribute
    unseen: Counter[str]  # values read as unknown, by attribute


class Scoring:
    """Turns the blocks of one file into batches. Only needed columns are checked."""

    def __init__(
        self,
        first: Text,
        schema: Schema,
        used: Collection[int],
        warn: Callable[[str], None],
        *,
        strict: bool,
        day_first: bool | None,
    ) -> None:
        self.schema, self.warn, self.strict = schema, warn, strict
        if not first.content.strip():
            raise InputError(
                f"{first.path} is empty; a file with no cases should still have a header"
            )
        self.needed = schema.with_inputs(used)
        fields = fields_of(schema)
        labels = [field.number for field in fields if field.attribute.kind is Kind.LABEL]
        for field in fields:
            field.is_optional, field.drops_units = field.number not in self.needed, True
            field.day_first = schema.conventions.day_first if day_first is None else day_first
            field.may_reorder = False
            field.names_cases = [field.number] == labels[-1:]
        dialect = detect_for_scoring(first, fields, warn, schema.conventions.decimal_mark)
        for field in dialect.fields:
            field.decimal_mark = dialect.decimal_mark
        skipped = Field(-1, Attribute("", Kind.IGNORE), False, schema.epoch_day)
        wanted = [
            f if f.is_class or f.names_cases or not f.is_optional else skipped
            for f in dialect.fields
        ]
        self.dialect: Dialect = dialect._replace(fields=wanted)
        self.has_dates = any(f.attribute.kind in (Kind.DATE, Kind.TIMESTAMP) for f in wanted)
        self.has_names = any(field.names_cases for field in wanted)

    def batch(self, block: Place, workers: Workers) -> Batch:
        text, dialect = block.text, self.dialect
        reader = CaseReader(
            text.path, [block], dialect, self.schema, workers, self.warn, self._forgives, False
        )
        columns, count = reader.columns(), reader.parsed.n_cases
        names = reader.parsed.case_names(text) if self.has_names else None
        given = np.full(count, -1)
        if any(field.is_class for field in dialect.fields):
            given = class_labels(Cases(self.schema, columns, count))
        columns = with_formulas(self.schema, columns, count, self.needed)
        cases = Cases(self.schema, {number: columns[number] for number in self.needed}, count)
        unseen = Counter({dialect.fields[p].attribute.name: n for p, n in reader.unknowns.items()})
        return Batch(Dataset(cases, labelled=False), given, names, unseen)

    def _forgives(self, field: Field) -> bool:
        return not (self.strict or field.attribute.is_numeric)
