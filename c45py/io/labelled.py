"""Reads cases on which a model is to be judged: as for scoring, but the class must be right."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple, override

import numpy as np

from c45py.arrays import Array
from c45py.data.dataset import View, groups_of
from c45py.data.schema import FIRST_VALUE, Kind, Schema
from c45py.errors import InputError, counted, quoted
from c45py.io import scoring
from c45py.io.application import NO_GROUP, group_attribute
from c45py.io.fields import Field
from c45py.workers import Workers

NO_LABEL = frozenset(("", "?", "N/A"))


class Request(NamedTuple):
    reading: scoring.Request = scoring.Request()
    lenient: bool = False
    group: str | None = None  # an attribute's name; by default any label

    def ungrouped(self) -> Request:
        return self._replace(group=NO_GROUP)


class LabelledCases(scoring.Scoring):
    """Its counts and groups are those of the cases read so far."""

    seeks_class = True

    def __init__(
        self,
        path: str,
        schema: Schema,
        used: Collection[int],
        request: Request,
        warn: Callable[[str], None],
    ) -> None:
        self.path, self.name = path, "standard input" if path == "-" else path
        self.lenient = request.lenient
        self.group = group = group_attribute(schema, request.group, "the model")
        self.group_name = None if group is None else schema.attributes[group].name
        computed = [group] if group is not None and schema.attributes[group].formula else []
        needed = schema.with_inputs([*used, *computed])
        super().__init__(
            _with_label(schema, None if group in needed else group), needed, request.reading, warn
        )
        for field in self.fields:
            field.is_optional &= not (request.group and field.number == group)
        self.n_cases = self.n_classless = 0
        self._keys: list[Array] = []
        self._unseen = Counter[str]()

    def map[Result](
        self, function: Callable[[scoring.Batch, View, Workers], Result], workers: Workers
    ) -> Iterator[Result]:
        """In order, over the cases whose class is given, in each batch that has any."""

        def run(batch: scoring.Batch, threads: Workers) -> tuple[scoring.Batch, View, list[Result]]:
            view = batch.dataset.view().take(batch.given >= 0)
            return batch, view, [function(batch, view, threads)] if len(view.rows) else []

        for batch, view, results in self.stream(run, self.path, workers):
            self.n_cases += len(view.rows)
            self.n_classless += len(batch.given) - len(view.rows)
            self._unseen += batch.unseen
            self._note_groups(batch, view)
            yield from results
        self._finish()

    def groups(self) -> Array | None:
        if not self._keys:
            return None
        keys = np.concatenate(self._keys)
        ordered = np.sort(keys)
        if not (ordered[1:] == ordered[:-1]).any() or (groups := groups_of(keys)) is None:
            return None
        # Numbered by their first cases, since hashes change from run to run and sums must not.
        firsts: Array = np.unique(groups, return_index=True)[1][groups]
        return firsts

    @override
    def _forgives(self, field: Field, token: str) -> bool:
        """Leaving out a class that the model cannot give would hide its errors."""
        return self.lenient or (not field.is_class and super()._forgives(field, token))

    def _note_groups(self, batch: scoring.Batch, view: View) -> None:
        if batch.names is not None:
            hashes = [np.nan if name in NO_LABEL else hash(name) for name in batch.names]
            self._keys.append(np.array(hashes, float)[view.rows])
        elif self.group is not None and (column := batch.dataset.columns.get(self.group)):
            keys = np.where(column.codes < FIRST_VALUE, np.nan, column.meanings())
            self._keys.append(keys[view.rows])

    def _finish(self) -> None:
        if not self.n_cases:
            target = self.schema.target
            place = (
                "last" if target is None else f"in {quoted(self.schema.attributes[target].name)}"
            )
            raise InputError(
                f"{self.name} has no cases whose class is known; evaluate needs it {place},"
                " and predict scores cases without it"
            )
        for name, count in self._unseen.items():
            kind = "new or bad value" if self.lenient else "new value"
            self.warn(f"{self.name}: read {counted(count, kind)} of {quoted(name)} as unknown")
        if self.n_classless:
            self.warn(f"{self.name}: left out {counted(self.n_classless, 'case')} of unknown class")


def _with_label(schema: Schema, label: int | None) -> Schema:
    """With only that label, which is read as text, so that values new to the model group too."""
    attributes = [
        a._replace(kind=Kind.IGNORE) if a.kind is Kind.LABEL else a for a in schema.attributes
    ]
    if label is not None:
        attributes[label] = attributes[label]._replace(kind=Kind.LABEL, values=(), most_values=0)
    return schema._replace(attributes=tuple(attributes))
