"""Runs the case parser over a file, a stretch to each thread."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from c45py._kernels.case_parser import CATEGORY, LOCATED, SKIPPED, CaseParser, count_lines
from c45py._kernels.tokens import Scanner
from c45py._kernels.vocabulary import Vocabulary
from c45py.arrays import Array
from c45py.data.dialect import Dialect
from c45py.data.fields import NOTATIONS, Field, unquoted
from c45py.data.schema import MOST_CASES
from c45py.data.text import Text
from c45py.errors import InputError
from c45py.workers import Workers

LEAST_STRETCH = 1 << 18
STRETCHES_PER_THREAD = 4


class Stranger(NamedTuple):
    """A token that the parser did not know."""

    field: int  # its position in the case
    token: str
    position: int  # where it first stands in its stretch
    occurrences: int


class _Stretch(NamedTuple):
    start: int
    stop: int
    first_row: int
    room: int


class ParsedFile:
    """The columns of a file, in which strangers are unknown until they are taught."""

    def __init__(self, text: Text, dialect: Dialect, workers: Workers) -> None:
        self._text, self._dialect, self._workers = text, dialect, workers
        self._holds = np.array([_holds(field) for field in dialect.fields], np.int32)
        self._vocabulary = Vocabulary(dialect.separator, dialect.grammar)
        for position, field in enumerate(dialect.fields):
            for spelling, meaning in field.meanings.items():
                self._vocabulary.add(position, spelling, meaning)
        stretches = self._split()
        self._parse(stretches)
        # Cases that span or share lines defeat the split, and are read in one stretch.
        room = sum(stretch.room for stretch in stretches)
        while not self._is_seamless():
            self._parse([_Stretch(dialect.start, len(text.content), 0, room)])
            room *= 4

    def _split(self) -> list[_Stretch]:
        content, first = self._text.content, self._dialect.start
        line_end = b"\n" if b"\n" in content else b"\r"
        size = len(content) - first
        parts = max(1, min(size // LEAST_STRETCH, STRETCHES_PER_THREAD * self._workers.count))
        inner = {content.find(line_end, first + size * part // parts) for part in range(1, parts)}
        spans = list(pairwise([first, *sorted(end + 1 for end in inner if end >= 0), len(content)]))
        rooms = self._workers.map(lambda span: count_lines(content, *span, line_end[0]), spans)
        rooms[-1] += 1
        # Blank lines must not claim memory: a case takes a byte or more for each field.
        n_fields = len(self._holds)
        rooms = [min(n, (b - a) // n_fields + 1) for n, (a, b) in zip(rooms, spans, strict=True)]
        if sum(rooms) > MOST_CASES:
            raise InputError(f"{self._text.path} has more than {MOST_CASES} lines; use a sample")
        first_rows = accumulate(rooms, initial=0)
        return [_Stretch(*s, row, n) for s, row, n in zip(spans, first_rows, rooms, strict=False)]

    def _parse(self, stretches: list[_Stretch]) -> None:
        n_rows = stretches[-1].first_row + stretches[-1].room
        self._stretches = stretches
        self._numbers = np.empty((np.count_nonzero(self._holds >= 0), n_rows))
        self._codes = np.empty((np.count_nonzero(self._holds == CATEGORY), n_rows), np.uint16)
        self._parsers = self._workers.map(self._parse_stretch, stretches)

    def _parse_stretch(self, stretch: _Stretch) -> CaseParser:
        dialect = self._dialect
        parser = CaseParser(
            self._text.content,
            self._vocabulary,
            dialect.decimal_mark or ".",
            dialect.fields[0].epoch_day,
            self._holds,
            self._numbers,
            self._codes,
        )
        parser.parse(*stretch, self._workers.stop)
        return parser

    def _is_seamless(self) -> bool:
        starts = [parser.first_position for parser in self._parsers[1:]]
        ends = [parser.end_position for parser in self._parsers]
        return ends == [*starts, len(self._text.content)]

    @property
    def misshapen_rows(self) -> list[tuple[int, int]]:
        """Where the first rows of the wrong length start, and their lengths."""
        return [fault for parser in self._parsers for fault in parser.faults]

    def strangers(self) -> Iterator[Stranger]:
        for parser in self._parsers:
            yield from map(Stranger._make, parser.strangers())

    def teach(self, meanings: dict[tuple[int, str], float]) -> None:
        """Read the file again, knowing what these fields' tokens mean."""
        for (field, token), meaning in meanings.items():
            self._vocabulary.add(field, token, meaning)
        self._parsers = self._workers.map(self._parse_stretch, self._stretches)

    def columns(self) -> dict[int, Array]:
        """By attribute number. Call it once: it closes up the rows that blank lines left."""
        count = 0
        for stretch, parser in zip(self._stretches, self._parsers, strict=True):
            rows = slice(stretch.first_row, stretch.first_row + parser.n_cases)
            if count != stretch.first_row:
                for block in (self._numbers, self._codes):
                    block[:, count : count + parser.n_cases] = block[:, rows]
            count += parser.n_cases
        numbers, codes = iter(self._numbers[:, :count]), iter(self._codes[:, :count])
        return {
            field.number: next(codes if holds == CATEGORY else numbers)
            for field, holds in zip(self._dialect.fields, self._holds.tolist(), strict=True)
            if holds != SKIPPED
        }

    @property
    def n_cases(self) -> int:
        return sum(parser.n_cases for parser in self._parsers)

    def case_names(self, columns: dict[int, Array]) -> list[str]:
        dialect = self._dialect
        place = next(n for n, field in enumerate(dialect.fields) if field.names_cases)
        positions = columns[dialect.fields[place].number].astype(np.int64).tolist()
        scanner = Scanner(self._text.content, dialect.separator, dialect.grammar)
        return list(map(unquoted, scanner.fields_at(positions, len(dialect.fields) - 1 - place)))


def _holds(field: Field) -> int:
    if field.names_cases:
        return LOCATED
    if field.attribute.is_numeric:
        return NOTATIONS[field.attribute.kind]
    return SKIPPED if field.attribute.is_discarded else CATEGORY
