"""Runs the case parser over the blocks of a file, a block to each thread."""

__lazy_modules__ = ["c45py._kernels.parse.column_codes"]

from array import array
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count
from typing import NamedTuple

from c45py._kernels.parse.case_parser import CaseParser
from c45py._kernels.parse.column_codes import Encoder
from c45py._kernels.parse.lines import count_line_ends
from c45py._kernels.parse.parsed_block import CATEGORY, HASHED, LOCATED, SKIPPED, ParsedBlock
from c45py._kernels.parse.tokens import Scanner
from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.data.columns import NUMERIC, Column, encode
from c45py.data.notations import NOTATIONS
from c45py.data.schema import MOST_CASES, Attribute
from c45py.errors import InputError
from c45py.io.cases.dialect import Dialect
from c45py.io.fields import Field, unquoted
from c45py.io.text import Place, Text
from c45py.workers import Workers

CELLS_PER_JOB = 1 << 18


class NewToken(NamedTuple):
    """A token that the parser did not know."""

    field: int  # its position in the case
    token: str
    place: Place  # where it first stands in its block
    occurrences: int


class _Block(NamedTuple):
    cells: ParsedBlock
    unsettled: tuple[Place, CaseParser] | None  # kept only if it has new tokens or faults


class ParsedFile:
    """The columns of a file, in which new tokens are unknown until they are defined."""

    def __init__(
        self, path: str, starts: Iterable[Place], dialect: Dialect, workers: Workers
    ) -> None:
        self._dialect, self._workers = dialect, workers
        self._holds = array("i", map(_holds, dialect.fields))
        # A block has the numeric fields in order, and apart from them the categories.
        numbers, categories = count(), count()
        self._places = [
            -1 if holds == SKIPPED else next(categories if holds == CATEGORY else numbers)
            for holds in self._holds
        ]
        self._vocabulary = Vocabulary(dialect.separator)
        self._formats = [field.format for field in dialect.fields]
        for position, field in enumerate(dialect.fields):
            for spelling, meaning in (field.spellings | field.meanings).items():
                self._vocabulary.add(position, spelling, meaning)
        self._blocks: list[_Block] = []
        self.n_cases = 0
        for block in workers.stream(self._parse, starts, 2 * workers.count):
            self._blocks.append(block)
            self.n_cases += len(block.cells)
            if self.n_cases > MOST_CASES:
                raise InputError(f"{path} has more than {MOST_CASES} cases; use a sample")

    def _parse(self, start: Place, workers: Workers) -> _Block:
        content, dialect = start.text.content, self._dialect
        # Blank lines must not claim memory: a case takes a byte or more for each field.
        room = min(count_line_ends(content), len(content) // len(self._holds)) + 1
        while True:
            parser = CaseParser(
                content,
                self._vocabulary,
                self._holds,
                self._formats,
                room,
                dialect.keeps_blank_rows,
            )
            if parser.parse(start.position, workers.stop):
                return _Block(parser.block, None if parser.is_clean else (start, parser))
            room *= 4  # cases share lines

    def _unsettled(self) -> Iterator[tuple[Text, CaseParser]]:
        for start, parser in filter(None, (block.unsettled for block in self._blocks)):
            yield start.text, parser

    def misshapen_rows(self) -> Iterator[tuple[Place, int]]:
        """Where the first rows of the wrong length start, and their lengths."""
        for text, parser in self._unsettled():
            yield from ((Place(text, position), length) for position, length in parser.faults)

    def new_tokens(self) -> Iterator[NewToken]:
        for text, parser in self._unsettled():
            for field, token, position, occurrences in parser.new_tokens():
                yield NewToken(field, token, Place(text, position), occurrences)

    def define(self, meanings: dict[tuple[int, str], float]) -> None:
        """Read the blocks with new tokens again, knowing what these fields' tokens mean."""
        for (field, token), meaning in meanings.items():
            self._vocabulary.add(field, token, meaning)
        self._formats = [field.format for field in self._dialect.fields]

        def read_again(number: int) -> None:
            if unsettled := self._blocks[number].unsettled:
                self._blocks[number] = self._parse(unsettled[0], self._workers)

        self._workers.map(read_again, range(len(self._blocks)))

    def columns(self, attributes: Mapping[int, Attribute]) -> dict[int, Column]:
        """By attribute number. `attributes` replace the fields' own, if they have learnt values."""
        fields = self._dialect.fields
        columns = {}
        for field, holds, column in zip(fields, self._holds, self._places, strict=True):
            if holds == CATEGORY:
                columns[field.number] = (
                    column,
                    len(attributes.get(field.number, field.attribute).values),
                )
            elif holds not in (SKIPPED, LOCATED):
                columns[field.number] = column, NUMERIC
        wanted, step = list(columns.values()), max(1, CELLS_PER_JOB // max(1, self.n_cases))
        jobs = [wanted[start : start + step] for start in range(0, len(wanted), step)]
        encoded = self._workers.map(partial(encode, self._encoder()), jobs)
        return dict(zip(columns, chain.from_iterable(encoded), strict=True))

    def case_names(self, text: Text) -> list[str]:
        fields = self._dialect.fields
        return self.tokens(text, next(n for n, field in enumerate(fields) if field.names_cases))

    def tokens(self, text: Text, place: int) -> list[str]:
        """Of a field that `names_cases`, in a file that is this one block."""
        positions = encode(self._encoder(), [(self._places[place], NUMERIC)])[0].numbers()
        scanner = Scanner(text.content, self._dialect.separator)
        tokens = scanner.fields_at(positions.astype(int).tolist(), len(self._holds) - 1 - place)
        return list(map(unquoted, tokens))

    def _encoder(self) -> Encoder:
        return Encoder([block.cells for block in self._blocks])


def _holds(field: Field) -> int:
    if field.names_cases:
        return LOCATED
    if field.is_hashed:
        return HASHED
    if field.attribute.is_numeric:
        return NOTATIONS[field.attribute.kind]
    return SKIPPED if field.attribute.is_discarded else CATEGORY
