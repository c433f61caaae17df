"""Imports a table: one pass decides the columns' readings, and another applies them."""

import contextlib
import operator
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.arrays import Array, Mask
from c45py.data.dataset import groups_of
from c45py.data.readings import TableSettings
from c45py.data.relevance import MANY_VALUES, is_noise
from c45py.data.schema import FIRST_VALUE, MOST_ATTRIBUTES, UNKNOWN, Kind
from c45py.data.splits import stratified_holdout
from c45py.errors import InputError, counted, did_you_mean, quoted
from c45py.io.application import NO_GROUP
from c45py.io.fields import ERROR_CELLS, Field, folded, tidied
from c45py.io.headers import name_key
from c45py.io.importing.column import Decision, ImportedColumn, NeedsTexts
from c45py.io.importing.column_names import is_row_index
from c45py.io.importing.holdout import keys_of, later_rows
from c45py.io.importing.inference import Inference
from c45py.io.importing.numbers import Conventions
from c45py.io.importing.profile import Profile
from c45py.io.importing.writing import CaseWriter, names_file
from c45py.io.source import Source
from c45py.io.tables.columns import check_end
from c45py.io.tables.opening import open_table
from c45py.io.tables.table import Omissions, RowBlock, Table, Wanted
from c45py.workers import Workers

PARTS_PER_THREAD = 4


class Request(NamedTuple):
    target: str
    types: Mapping[str, str] = {}
    cuts: Sequence[float] = ()
    conventions: Conventions = Conventions()
    settings: TableSettings = TableSettings()
    markers: Sequence[str] = ()  # for unknown; each may start with COLUMN=
    kept: Sequence[str] = ()  # likewise, but values
    test_percent: float | None = None
    seed: int = 0
    group: str | None = None  # a column, or "none"; by default, the label
    test_after: tuple[str, str] | None = None  # a column and a value


class Importer:
    """Its `files` are made as they are written, and only then are `n_unknown` known."""

    def __init__(
        self, source: Source, request: Request, workers: Workers, warn: Callable[[str], None]
    ) -> None:
        self.request, self.workers, self.warn = request, workers, warn
        self.table = table = _opened(source, request, warn)
        self.names = _names(table)
        self.target = self._find(request.target)
        self.types = {self._find(name): kind for name, kind in request.types.items()}
        self.columns: dict[int, ImportedColumn] = {}
        self.group_name = ""
        omissions = Omissions()
        self._profile(
            range(len(self.names)), {self.target} if not request.cuts else set(), omissions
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
            table, [d.attribute for d in self.decisions], self.target, self._blocks, workers
        )
        labels = self._labels(writer)
        if n_classless := np.count_nonzero(labels < 0):
            omissions.add(f"with no {quoted(self.names[self.target])}", int(n_classless), 0)
        parts = self._parts(labels, writer)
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

    def _find(self, name: str) -> int:
        names = self.names
        alike = [n for n, other in enumerate(names) if folded(other) == folded(name)]
        alike = alike or [n for n, other in enumerate(names) if name_key(other) == name_key(name)]
        if name in names:
            return names.index(name)
        if len(alike) == 1:
            return alike[0]
        if name.isdecimal() and 1 <= int(name[:12]) <= len(names):
            return int(name) - 1
        raise InputError(
            f"{self.table.name} has no column {quoted(name)}{did_you_mean(name, names)}; its header"
            f" was read as {quoted(', '.join(names))}"
        )

    def _words_for(self, column: int, words: Sequence[str]) -> list[str]:
        """Those for every column, and those given for this one as COLUMN=TEXT."""
        parted = [(word, *word.partition("=")) for word in words]
        return [
            (text if name == self.names[column] else word).strip()
            for word, name, sign, text in parted
            if (name == self.names[column] and sign) or not (sign and name in self.names)
        ]

    def _blocks(self, omissions: Omissions | None = None) -> Iterator[RowBlock]:
        """Without the rows whose target is blank, which teach nothing, and are often notes."""
        blanks = Vocabulary()
        for word in ("", "?", *self._words_for(self.target, self.request.markers)):
            blanks.add(0, word, UNKNOWN)
        for block in self.table.blocks(omissions or Omissions()):
            if omissions:
                check_end(self.table, block, self.warn)
            filled = block.texts(self.target).read(None, blanks, 0)[1]
            if len(filled) < len(block.lines):
                if omissions:
                    lines = np.delete(block.lines, filled)
                    omissions.add(
                        f"with no {quoted(self.names[self.target])}", len(lines), lines[0]
                    )
                block = block.take(filled)
            yield block

    def _profile(
        self,
        numbers: Collection[int],
        with_numerals: Collection[int],
        omissions: Omissions | None = None,
    ) -> None:
        profiles = [(n, Profile(n in with_numerals or self._is_discrete(n))) for n in numbers]
        spans = self.workers.split(len(profiles), PARTS_PER_THREAD)

        def add(block: RowBlock, start: int, stop: int) -> None:
            for number, profile in profiles[start:stop]:
                profile.add(block, number)

        self.workers.progress(f"Reading {self.table.name}", 0, 1)
        blocks = self._blocks(omissions)
        block: RowBlock | None = next(blocks)
        while block:  # each is counted while the next is read
            jobs = [partial(next, blocks, None), *(partial(add, block, *span) for span in spans)]
            block = self.workers.map(operator.call, jobs)[0]
        for number, profile in profiles:
            markers, kept = (
                self._words_for(number, w) for w in (self.request.markers, self.request.kept)
            )
            self.columns[number] = ImportedColumn(
                self.names[number], profile, self.table, markers, kept
            )

    def _is_discrete(self, number: int) -> bool:
        declared = self.table.declared.get(number)
        return self.types.get(number) == "discrete" or bool(declared and declared.values)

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
            self._profile(sorted(undecided), undecided)
            decisions |= {number: decide(number) for number in sorted(undecided)}
        labels = [n for n in sorted(decisions) if decisions[n].attribute.kind is Kind.LABEL]
        reasons = ["as asked", "named like an ID", "a row index"]
        labels.sort(key=lambda n: [*reasons, decisions[n].reason].index(decisions[n].reason))
        for number in labels[1:]:  # one names the cases
            decisions[number] = self.columns[number].discarded(Kind.IGNORE, *decisions[number][1:])
        return [self._with_heading(decisions[number], number) for number in self.columns]

    def _with_heading(self, decision: Decision, number: int) -> Decision:
        attribute, heading = decision.attribute, self.table.headings[number]
        if heading and heading != attribute.name and not attribute.is_discarded:
            attribute = attribute._replace(reading=attribute.reading._replace(column=heading))
        return decision._replace(attribute=attribute)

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
                [writer.reader.read(b, [self.target])[0][self.target] for b in self._blocks()]
            )
            return np.where(np.isfinite(numbers), np.searchsorted(cuts, numbers), -1)
        return self._codes(self.target, writer.fields[self.target]) - FIRST_VALUE

    def _parts(self, labels: Array, writer: CaseWriter) -> dict[str, Mask]:
        request, is_case = self.request, labels >= 0
        held_out = np.zeros(len(labels), bool)
        if request.test_after:
            name, value = request.test_after
            held_out = later_rows(self._blocks(), writer, self._find(name), value) & is_case
        elif request.test_percent:
            held_out[is_case] = stratified_holdout(
                labels[is_case], request.test_percent, request.seed, self._groups(is_case)
            )
        else:
            return {".data": is_case}
        if not 0 < held_out.sum() < is_case.sum():
            side = "training" if held_out.any() else "test"
            raise InputError(f"{self.table.name} gives no {side} cases; change where it is split")
        return {".data": is_case & ~held_out, ".test": held_out}

    def _groups(self, is_case: Mask) -> Array | None:
        name = self.request.group
        labels = [n for n, d in enumerate(self.decisions) if d.attribute.kind is Kind.LABEL]
        for number in labels if name is None else [] if name == NO_GROUP else [self._find(name)]:
            if (groups := groups_of(keys_of(self._blocks(), number)[is_case])) is not None:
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
            elif number not in self.table.declared:
                met = np.bincount(codes, minlength=FIRST_VALUE + len(attribute.values))[
                    FIRST_VALUE:
                ]
                values = tuple(v for v, count in zip(attribute.values, met, strict=True) if count)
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


def _opened(source: Source, request: Request, warn: Callable[[str], None]) -> Table:
    names = [request.target, *request.types]
    wanted = Wanted(
        frozenset(name_key(n) for n in names if not n.isdecimal()), request.settings.header
    )
    table, layout = open_table(source, wanted, request.settings.sheet)
    if layout is None and not wanted.has_header:
        raise InputError(f"{source.name} names its own columns; leave out --no-header")
    if layout and layout.starts_with_case:
        fault = f"{table.place(table.header_line)}: this row looks like a case, not a header"
        if not request.target.isdecimal():
            raise InputError(
                f"{fault}; give --no-header, and name the target by its position, as in"
                f" --target {len(table.headings)}"
            )
        warn(f"{fault}, so it was read as one, as with --no-header")
        table, _ = open_table(source, wanted._replace(has_header=False), request.settings.sheet)
    if table.n_titles:
        above = "header" if table.settings.header else "first case"
        warn(f"{table.name}: skipped {counted(table.n_titles, table.unit)} above the {above}")
    return table


def _names(table: Table) -> list[str]:
    if len(table.headings) > MOST_ATTRIBUTES:
        raise InputError(f"{table.name} has more than {MOST_ATTRIBUTES} columns; leave some out")
    names = [tidied(name) or f"column {n}" for n, name in enumerate(table.headings, 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{table.place(table.header_line)}: two columns are named {quoted(twice[0])};"
            " rename one"
        )
    return names
