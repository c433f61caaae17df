"""Imports a table: one pass decides the columns' readings, and another applies them."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import compress

import numpy as np

from c45py.arrays import Array, Mask
from c45py.data.dataset import groups_of
from c45py.data.readings import DURATIONS
from c45py.data.relevance import MANY_VALUES, is_noise
from c45py.data.schema import FIRST_VALUE, UNKNOWN, Kind
from c45py.data.splits import stratified_holdout
from c45py.errors import InputError, counted, quoted
from c45py.io.application import NO_GROUP
from c45py.io.fields import ERROR_CELLS, Field, folded
from c45py.io.importing.column import Decision, NeedsTexts
from c45py.io.importing.column_names import is_row_index
from c45py.io.importing.holdout import keys_of, last_for_training
from c45py.io.importing.inference import Inference
from c45py.io.importing.passes import Passes
from c45py.io.importing.request import Request
from c45py.io.importing.writing import CaseWriter, names_file
from c45py.io.source import Source
from c45py.io.tables.table import Omissions
from c45py.workers import Workers


class Importer:
    """Its `files` are made as they are written, and only then are `n_unknown` known."""

    def __init__(
        self, source: Source, request: Request, workers: Workers, warn: Callable[[str], None]
    ) -> None:
        self.passes = passes = Passes(source, request, workers, warn)
        self.request, self.names, self.types = request, passes.names, passes.types
        self.table, self.target, self.group_name = passes.table, passes.target, ""
        self.class_sizes = np.zeros(0, int)  # only of a target that is cut
        table, omissions = self.table, Omissions()
        self.columns = passes.profile(
            range(len(self.names)), () if request.cuts else [self.target], omissions
        )
        if not (self.columns[self.target].profile.entries or self.columns[self.target].styles):
            raise InputError(f"{table.name} has no rows with a {quoted(self.names[self.target])}")
        self.decisions = self._decide()
        encoding = source.decoder.encoding
        settings = table.settings._replace(encoding="" if encoding.startswith("utf") else encoding)
        if settings.encoding and not request.settings.encoding:
            warn(
                f"{table.name} is not Unicode, so it was read as Windows-1252;"
                " --encoding names another"
            )
        writer = CaseWriter(
            table, [d.attribute for d in self.decisions], self.target, self.passes.blocks, workers
        )
        labels = self._labels(writer)
        if request.cuts:
            self.class_sizes = np.bincount(labels[labels >= 0], minlength=len(request.cuts) + 1)
            if not self.class_sizes.all():
                warn("--cuts leaves a class with no cases; check the values")
        if n_classless := np.count_nonzero(labels < 0):
            omissions.add(f"with no {quoted(self.names[self.target])}", int(n_classless), 0)
        parts = self._parts(labels, writer)
        if request.group and self.group_name:
            settings = settings._replace(group=self.group_name)
        self._judge_categories(labels, parts[".data"], writer)
        for message in [*omissions.warnings(table), *self._warnings()]:
            warn(message)
        names = names_file(
            os.path.basename(source.name), settings, self.decisions, self.target, request.cuts
        )
        self.n_cases = {suffix: int(np.count_nonzero(rows)) for suffix, rows in parts.items()}
        self.n_unknown = writer.n_unknown
        self.files: dict[str, Iterable[bytes]] = {".names": [names]}
        self.files |= {suffix: writer.lines(rows) for suffix, rows in parts.items()}

    def _decide(self) -> list[Decision]:
        inference = Inference(list(self.columns.values()), self.request.conventions)
        decisions: dict[int, Decision] = {}

        def decide(number: int) -> Decision:
            column, declared = self.columns[number], self.table.declared.get(number)
            if number == self.target:
                is_exact = self.types.get(number) == "discrete"
                return inference.decide_target(column, bool(self.request.cuts), is_exact, declared)
            heading = self.table.headings[number]
            is_index = self.table.settings.header and is_row_index(heading, number)
            return inference.decide(column, self.types.get(number), declared, is_index)

        for number in self.columns:
            with contextlib.suppress(NeedsTexts):
                decisions[number] = decide(number)
        if undecided := self.columns.keys() - decisions.keys():
            self.columns |= self.passes.profile(sorted(undecided), undecided)
            decisions |= {number: decide(number) for number in sorted(undecided)}
        labels = [n for n in sorted(decisions) if decisions[n].attribute.kind is Kind.LABEL]
        reasons = ["as asked", "named like an ID", "a row index"]
        labels.sort(key=lambda n: [*reasons, decisions[n].reason].index(decisions[n].reason))
        for number in labels[1:]:  # one names the cases
            decisions[number] = self.columns[number].discarded(Kind.IGNORE, *decisions[number][1:])
        return [self._as_in_table(decisions[number], number) for number in self.columns]

    def _as_in_table(self, decision: Decision, number: int) -> Decision:
        """With what the column's heading and declared type add to its reading."""
        (attribute, reason, warning), heading = decision, self.table.headings[number]
        reading, declared = attribute.reading, self.table.declared.get(number)
        if heading and heading != attribute.name and not attribute.is_discarded:
            reading = reading._replace(column=heading)
        if declared and attribute.kind is Kind.CONTINUOUS:
            features = reading.features + declared.reading.features
            reading = reading._replace(single=declared.reading.single, features=features)
            reason = reason or "in seconds" * (DURATIONS in features)
        return Decision(attribute._replace(reading=reading), reason, warning)

    def _codes(self, number: int, field: Field) -> Array:
        """Of a discrete column, for every row."""
        profile = self.columns[number].profile
        by_place = np.array(
            [field.meaning(entry.text) or UNKNOWN for entry in profile.entries], np.int32
        )
        codes: Array = by_place[profile.places]
        return codes

    def _labels(self, writer: CaseWriter) -> Array:
        """Negative for a row whose class is unknown."""
        if cuts := self.request.cuts:
            numbers = np.concat(
                [writer.reader.read(b, [self.target])[0][self.target] for b in self.passes.blocks()]
            )
            return np.where(np.isfinite(numbers), np.searchsorted(cuts, numbers), -1)
        return self._codes(self.target, writer.fields[self.target]) - FIRST_VALUE

    def _parts(self, labels: Array, writer: CaseWriter) -> dict[str, Mask]:
        request, is_case = self.request, labels >= 0
        held_out = np.zeros(len(labels), bool)
        if request.test_after:
            name, value = request.test_after
            column, order = self.passes.find(name), request.conventions.dates
            limit = last_for_training(writer, column, value, order)
            keys = keys_of(self.passes.blocks(), writer, column)
            held_out = (keys > limit) & is_case
            if n_blank := np.count_nonzero(np.isnan(keys) & is_case):
                self.passes.warn(
                    f"{counted(int(n_blank), 'row')} with no {quoted(name)} went to training"
                )
        elif request.test_percent:
            groups = self._groups(is_case, writer)
            held_out[is_case] = stratified_holdout(
                labels[is_case], request.test_percent, request.seed, groups
            )
        else:
            return {".data": is_case}
        if not 0 < held_out.sum() < is_case.sum():
            side = "training" if held_out.any() else "test"
            raise InputError(f"{self.table.name} gives no {side} cases; change where it is split")
        return {".data": is_case & ~held_out, ".test": held_out}

    def _groups(self, is_case: Mask, writer: CaseWriter) -> Array | None:
        name = self.request.group
        labels = [n for n, d in enumerate(self.decisions) if d.attribute.kind is Kind.LABEL]
        for number in (
            labels if name is None else [] if name == NO_GROUP else [self.passes.find(name)]
        ):
            keys = keys_of(self.passes.blocks(), writer, number)
            if (groups := groups_of(keys[is_case])) is not None:
                self.group_name = self.names[number]
                return groups
        return None

    def _judge_categories(self, labels: Array, is_training: Mask, writer: CaseWriter) -> None:
        """By the training cases alone, so that the test cases are as new as later ones will be."""
        for number, (attribute, reason, warning) in enumerate(self.decisions):
            is_many = len(attribute.values) >= MANY_VALUES and not attribute.ordered
            if (
                number == self.target
                or not attribute.values
                or not (is_many or self.request.test_percent or self.request.test_after)
            ):
                continue
            codes = self._codes(number, writer.fields[number])[is_training]
            if is_many and number not in self.types and is_noise(codes, labels[is_training]):
                reason = f"{counted(len(attribute.values), 'value')} with no relation to the class"
                warning = (
                    f"ignored, since its {reason} would spoil a tree;"
                    f" {self.columns[number].option('discrete')} keeps it"
                )
                self.decisions[number] = self.columns[number].discarded(
                    Kind.IGNORE, reason, warning
                )
            elif not ((declared := self.table.declared.get(number)) and declared.values):
                met = np.isin(FIRST_VALUE + np.arange(len(attribute.values)), codes, kind="table")
                values = tuple(compress(attribute.values, met))
                self.decisions[number] = Decision(
                    attribute._replace(values=values or attribute.values), reason, warning
                )

    def _warnings(self) -> Iterator[str]:
        for column, decision in zip(self.columns.values(), self.decisions, strict=True):
            title = f"{self.table.name}: column {quoted(column.name)}"
            if decision.warning:
                yield f"{title}: {decision.warning}"
            errors = [entry for entry in column.unknown if folded(entry.text) in ERROR_CELLS]
            if errors and not decision.attribute.is_discarded:
                cells = counted(sum(entry.n_cells for entry in errors), "error cell")
                yield f"{title}: read {cells}, such as {errors[0].text}, as unknown"
