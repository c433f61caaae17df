"""A table that is being imported: its columns by name, and passes over its rows."""

import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import numpy as np

from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.data.schema import MOST_ATTRIBUTES, UNKNOWN
from c45py.errors import InputError, counted, did_you_mean, quoted
from c45py.io.fields import folded, tidied
from c45py.io.headers import name_key
from c45py.io.importing.column import ImportedColumn
from c45py.io.importing.profile import Profile
from c45py.io.importing.request import Request
from c45py.io.source import Source
from c45py.io.tables.columns import check_end
from c45py.io.tables.opening import open_table
from c45py.io.tables.table import Omissions, RowBlock, Table, Wanted
from c45py.workers import Workers

type Words = list[tuple[int | None, str]]  # each with its column, unless it is for all

PARTS_PER_THREAD = 4


class Passes:
    def __init__(
        self, source: Source, request: Request, workers: Workers, warn: Callable[[str], None]
    ) -> None:
        self.request, self.workers, self.warn = request, workers, warn
        self.table = _opened(source, request, warn)
        self.names = _names(self.table)
        self.target = self.find(request.target)
        self.types = self._types()
        self._markers, self._kept = map(self._by_column, (request.markers, request.kept))
        if any(word == "?" for _, word in self._kept):
            raise InputError("? always means unknown, so it cannot be kept; change it in the table")
        for column, word in set(self._markers) & set(self._kept):
            where = "" if column is None else f" for {quoted(self.names[column])}"
            raise InputError(f"--unknown and --keep-value both have {quoted(word)}{where}")

    def _types(self) -> dict[int, str]:
        types: dict[int, str] = {}
        for name, kind in self.request.types:
            if types.setdefault(self.find(name), kind) != kind:
                raise InputError(f"--type gives {quoted(name)} two types; choose one")
        fitting = "continuous" if self.request.cuts else "discrete"
        if (kind := types.get(self.target, fitting)) != fitting:
            raise InputError(
                f"the target {quoted(self.names[self.target])} cannot be {kind}: it is discrete,"
                " or continuous with --cuts; leave out its --type"
            )
        return types

    def find(self, name: str) -> int:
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

    def _by_column(self, words: Sequence[str]) -> Words:
        """Each is for every column, as `<=0` is, or is given for one as COLUMN=TEXT."""
        parted = ((word, *word.partition("=")) for word in words)
        return [
            (self.find(name), text.strip())
            if sign and (name in self.names or any(map(str.isalnum, name)))
            else (None, word.strip())
            for word, name, sign, text in parted
        ]

    def blocks(self, omissions: Omissions | None = None) -> Iterator[RowBlock]:
        """Without the rows whose target is blank, which teach nothing, and are often notes."""
        blanks = Vocabulary()
        for word in ("", "?", *_words_for(self.target, self._markers, self._kept)):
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

    def profile(
        self,
        numbers: Collection[int],
        with_numerals: Collection[int],
        omissions: Omissions | None = None,
    ) -> dict[int, ImportedColumn]:
        profiles = [(n, Profile(n in with_numerals or self._is_discrete(n))) for n in numbers]
        spans = self.workers.split(len(profiles), PARTS_PER_THREAD)

        def add(block: RowBlock, start: int, stop: int) -> None:
            for number, profile in profiles[start:stop]:
                profile.add(block, number)

        self.workers.progress(f"Reading {self.table.name}", 0, 1)
        blocks = self.blocks(omissions)
        block: RowBlock | None = next(blocks)
        while block:  # each is counted while the next is read
            jobs = [partial(next, blocks, None), *(partial(add, block, *span) for span in spans)]
            block = self.workers.map(operator.call, jobs)[0]
        columns = {}
        for number, profile in profiles:
            markers = _words_for(number, self._markers, self._kept)
            kept = _words_for(number, self._kept, self._markers)
            columns[number] = ImportedColumn(self.names[number], profile, self.table, markers, kept)
        return columns

    def _is_discrete(self, number: int) -> bool:
        declared = self.table.declared.get(number)
        return self.types.get(number) == "discrete" or bool(declared and declared.values)


def _words_for(column: int, words: Words, contrary: Words) -> list[str]:
    """What is said of one column overrules what is said of all."""
    return [
        word for owner, word in words if owner in (None, column) and (column, word) not in contrary
    ]


def _opened(source: Source, request: Request, warn: Callable[[str], None]) -> Table:
    names = [request.target, *(name for name, _ in request.types)]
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
