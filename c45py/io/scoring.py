"""Reads cases to be scored, a block at a time, so that memory does not grow with the file."""

__lazy_modules__ = [
    "c45py.io.cases.streaming",
    "c45py.io.tables.opening",
    "c45py.io.tables.streaming",
]

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array
from c45py.data.arithmetic import with_formulas
from c45py.data.dataset import Cases, Dataset, class_labels
from c45py.data.readings import TableSettings
from c45py.data.schema import Kind, Schema
from c45py.errors import InputError
from c45py.io.batches import Parser
from c45py.io.cases.blocks import opening
from c45py.io.cases.dialect import is_plain
from c45py.io.cases.streaming import case_parsers
from c45py.io.digests import FileDigest
from c45py.io.fields import Field, fields_of
from c45py.io.source import Source
from c45py.io.tables.opening import table_to_score
from c45py.io.tables.streaming import table_parsers
from c45py.workers import Workers

MOST_BLOCKS_AT_ONCE = 3
OPENING_BYTES = 1 << 20
BLOCK_BYTES = 6 << 20
# Each column of each block takes some time in Python, so many columns get larger blocks.
COLUMNS_PER_BLOCK, MOST_ENLARGEMENT = 500, 3


class Request(NamedTuple):
    strict: bool = False
    dates: str = ""  # an order that overrules the readings'
    settings: TableSettings = TableSettings()  # what the user says of this file
    keep: tuple[str, ...] = ()  # columns whose cells are wanted as typed


class Batch(NamedTuple):
    dataset: Dataset  # every case, whether or not its class is given
    given: Array  # negative where it is not
    names: list[str] | None  # from the label attribute
    numbers: Array | None  # of the rows, from 1, if the file says more than their order does
    unseen: Counter[str]  # values read as unknown, by attribute
    kept: list[list[str]]  # the cells of the request's columns


class Scoring:
    """Turns the blocks of one file into batches. Only needed columns are checked."""

    seeks_class = False

    def __init__(
        self, schema: Schema, used: Collection[int], request: Request, warn: Callable[[str], None]
    ) -> None:
        self.schema, self.request, self.warn = schema, request, warn
        self.needed = schema.with_inputs(used)
        self.digest: FileDigest | None = None  # of labelled cases, once they have been read
        self.fields = fields_of(schema)
        labels = [field for field in self.fields if field.attribute.kind is Kind.LABEL]
        for field in self.fields:
            field.is_optional = field.number not in self.needed
            field.names_cases = [field] == labels[-1:]
            if request.dates and field.attribute.kind in (Kind.DATE, Kind.TIMESTAMP):
                field.reading = field.reading._replace(dates=request.dates)

    def stream[Result](
        self, function: Callable[[Batch, Workers], Result], path: str, workers: Workers
    ) -> Iterator[Result]:
        """Over at least one batch, and in order, though a few are worked on at once."""

        def run(parser: Parser, threads: Workers) -> Result:
            return function(self.batch(parser, threads), threads)

        return workers.stream(run, self.parsers(path), min(workers.count, MOST_BLOCKS_AT_ONCE))

    def parsers(self, path: str) -> Iterator[Parser]:
        """At least one. They may run on any thread."""
        schema, fields, settings = self.schema, self.fields, self.request.settings
        source = Source(path, settings.encoding, schema.table.encoding, hashes=self.seeks_class)
        with contextlib.closing(source):
            first = None
            if source.is_text:
                rest = source.chunks(min(OPENING_BYTES, BLOCK_BYTES))
                first = opening(rest)
                if not first.content.strip():
                    raise InputError(
                        f"{source.name} is empty; a file with no cases should still have a header"
                    )
                source.resume(chain([first], rest))
            table = None
            if settings.sheet or not (first and schema.table.header and is_plain(first, fields)):
                table = table_to_score(
                    source, first, fields, schema.table, settings.sheet, self.seeks_class, self.warn
                )
            how = fields, schema, self._forgives, self.warn, self.request.keep
            if table:
                yield from table_parsers(table, *how)
            else:
                enlargement = min(1 + len(self.needed) // COLUMNS_PER_BLOCK, MOST_ENLARGEMENT)
                yield from case_parsers(source.chunks(enlargement * BLOCK_BYTES), *how)
            self.digest = source.hasher.digest() if source.hasher else None

    def batch(self, parser: Parser, workers: Workers) -> Batch:
        columns, count, names, numbers, unseen, kept = parser(workers)
        schema, given = self.schema, np.full(count, -1)
        if (len(schema.attributes) if schema.target is None else schema.target) in columns:
            given = class_labels(Cases(schema, columns, count))
        columns = with_formulas(schema, columns, count, self.needed)
        cases = Cases(schema, {number: columns[number] for number in self.needed}, count)
        return Batch(Dataset(cases, labelled=False), given, names, numbers, unseen, kept)

    def _forgives(self, field: Field, token: str) -> bool:
        return not self.request.strict and field.is_unseen(token)
