"""Reads a file of cases: every token gets a meaning, or the user gets an error."""

__lazy_modules__ = ["c45py.data.arithmetic", "c45py.io.last_line", "numpy"]

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from c45py._kernels.core.heap import release_freed_memory
from c45py._kernels.parse.tokens import LONGEST_TOKEN
from c45py.data.arithmetic import with_formulas
from c45py.data.columns import Column
from c45py.data.dataset import Cases, Grouping
from c45py.data.schema import FIRST_VALUE, MOST_VALUES, Kind, Schema
from c45py.errors import MOST_SHOWN, InputError, counted, quoted
from c45py.io.cases.blocks import blocks, opening
from c45py.io.cases.dialect import Dialect, detect_dialect
from c45py.io.cases.parsing import NewToken, ParsedFile
from c45py.io.chunks import chunks
from c45py.io.fields import ERROR_CELLS, Field, fields_of, folded, unquoted
from c45py.io.last_line import check_last_value
from c45py.io.notation import settle_dates
from c45py.io.text import Place, Text
from c45py.workers import Workers

BLOCK_BYTES = 1 << 20
TAIL_BYTES = 1 << 16
BYTES_PER_CELL = 3  # roughly
LEAST_BYTES_PER_FIELD = 256  # so that even the widest table has some lines in each block


def read_cases(
    path: str,
    schema: Schema,
    workers: Workers,
    warn: Callable[[str], None],
    *,
    lenient: bool = False,
    learn_values: bool = True,
    usual: Dialect | None = None,
    on_read: Callable[[bytes], None] | None = None,
    group: int | None = None,
) -> tuple[Cases, Dialect]:
    """`usual` is the training file's dialect, which settles what this file leaves open."""
    declared = fields_of(schema)
    for field in declared:
        field.is_hashed = field.number == group and field.attribute.is_discarded
    texts = chunks(path, max(BLOCK_BYTES, LEAST_BYTES_PER_FIELD * len(declared)), on_read)
    text = opening(texts)
    workers = workers.for_cells(len(text.content) // BYTES_PER_CELL)
    if usual:
        readings = {field.number: field.reading for field in usual.fields}
        for field in declared:
            field.reading = readings[field.number]
    dialect = detect_dialect(text, declared, warn, usual.separator if usual else "")
    if usual and not dialect.has_header and [*readings] != [field.number for field in declared]:
        raise InputError(
            f"{path} has no header, but the training file's header changes the columns;"
            " give this file a header too"
        )

    def forgives(field: Field, token: str) -> bool:
        is_new = usual is not None and not field.is_class and field.is_unseen(token)
        return lenient or is_new or folded(token) in ERROR_CELLS

    starts = blocks(checking_the_end(chain([text], texts), dialect.separator, warn), dialect)
    reader = CaseReader(path, starts, dialect, schema, workers, warn, forgives, learn_values)
    columns, schema, count = reader.columns(), reader.learnt_schema(), reader.parsed.n_cases
    if not usual:
        schema = _with_settled_readings(schema, dialect)
    reader.warn_of_unknowns()
    del reader
    release_freed_memory(count * sum(1 if it.values is None else 4 for it in columns.values()))
    columns = with_formulas(schema, columns, count, range(len(schema.attributes)))
    grouping = None
    if group is not None:
        attribute = schema.attributes[group]
        column = columns.pop(group) if attribute.is_discarded else columns[group]
        keys = np.where(column.codes < FIRST_VALUE, np.nan, column.meanings())
        grouping = Grouping(attribute.name, keys)
    return Cases(schema, columns, count, grouping), dialect


def _with_settled_readings(schema: Schema, dialect: Dialect) -> Schema:
    """So that the model reads later files as this one was read."""
    attributes = list(schema.attributes)
    for field in dialect.fields:
        if field.attribute.is_numeric and any(field.reading) and not any(field.attribute.reading):
            attributes[field.number] = field.attribute._replace(reading=field.reading)
    table = schema.table._replace(separator=schema.table.separator or dialect.separator.strip(","))
    return schema._replace(attributes=tuple(attributes), table=table)


def checking_the_end(
    texts: Iterable[Text], separator: str, warn: Callable[[str], None]
) -> Iterator[Text]:
    for text in texts:
        if text.content[-1:] not in b"\r\n.":
            tail = text.content[-TAIL_BYTES:].decode(errors="replace")
            *above, last = (line.rpartition(separator)[2].strip() for line in tail.splitlines())
            if "|" not in tail:
                check_last_value(text.place(len(text.content)), last, above[1:], warn)
        yield text


class CaseReader:
    """`forgives` says which tokens with no meaning are unknown rather than errors."""

    def __init__(
        self,
        path: str,
        starts: Iterable[Place],
        dialect: Dialect,
        schema: Schema,
        workers: Workers,
        warn: Callable[[str], None],
        forgives: Callable[[Field, str], bool],
        learn_values: bool,
    ) -> None:
        self.path, self.fields, self.schema = path, dialect.fields, schema
        self.warn, self.forgives, self.learn_values = warn, forgives, learn_values
        self.parsed = ParsedFile(path, starts, dialect, workers)
        self.defined: dict[tuple[int, str], float] = {}
        self.learnt: dict[int, list[str]] = {}
        self.bad: dict[tuple[int, str], NewToken] = {}
        self.unknowns: Counter[tuple[int, bool]] = Counter()  # by field, and whether only new

    def columns(self) -> dict[int, Column]:
        self.interpret_new_tokens()
        self.raise_any_errors()
        if self.defined:
            self.parsed.define(self.defined)
        return self.parsed.columns(dict(enumerate(self.learnt_schema().attributes)))

    def interpret_new_tokens(self) -> None:
        self.settle_date_orders()
        for new_token in self.parsed.new_tokens():
            field, key = self.fields[new_token.field], new_token[:2]
            meaning = self.defined.get(key)
            if meaning is None and len(new_token.token.encode()) < LONGEST_TOKEN:
                meaning = field.meaning(new_token.token)
                if meaning is None and field.attribute.most_values and self.learn_values:
                    meaning = self.learn(field, new_token)
            if meaning is None:
                if self.forgives(field, new_token.token):
                    token = new_token.token
                    is_new = field.is_unseen(token) and folded(token) not in ERROR_CELLS
                    self.unknowns[new_token.field, is_new] += new_token.occurrences
                    continue
                self.bad.setdefault(key, new_token)
                if len(self.bad) > MOST_SHOWN:
                    return
            elif meaning is not field.unknown:
                self.defined[key] = meaning

    def settle_date_orders(self) -> None:
        dated: dict[int, list[str]] = {
            position: []
            for position, field in enumerate(self.fields)
            if field.attribute.kind in (Kind.DATE, Kind.TIMESTAMP)
        }
        for new_token in self.parsed.new_tokens() if dated else ():
            dated.get(new_token.field, []).append(new_token.token)
        for position, tokens in dated.items():
            settle_dates(self.fields[position], tokens, may_reorder=False)

    def learn(self, field: Field, new_token: NewToken) -> int:
        values = self.learnt.setdefault(field.number, list(field.attribute.values))
        value, name = unquoted(new_token.token), quoted(field.attribute.name)
        if len(values) == MOST_VALUES:
            raise InputError(
                f"{new_token.place}: attribute {name} has more than"
                f" {MOST_VALUES} values; declare it as `label` or `ignore`"
            )
        if len(values) == field.attribute.most_values:
            self.warn(
                f"{new_token.place}: attribute {name} has more than its"
                f" declared {len(values)} values, from {quoted(value)} on; all are kept"
            )
        field.meanings[value] = code = FIRST_VALUE + len(values)
        values.append(value)
        return code

    def learnt_schema(self) -> Schema:
        attributes = list(self.schema.attributes)
        for number, values in self.learnt.items():
            attributes[number] = attributes[number]._replace(values=tuple(values))
        return self.schema._replace(attributes=tuple(attributes))

    def raise_any_errors(self) -> None:
        faults: list[tuple[Place, int | NewToken]]
        faults = [*islice(self.parsed.misshapen_rows(), MOST_SHOWN + 1)]
        faults += [(new_token.place, new_token) for new_token in self.bad.values()]
        if not faults:
            return
        faults.sort(key=lambda fault: (fault[0].text.first_line, fault[0].position))
        messages = [
            f"{place}: "
            + (self.wrong_length(place, fault) if isinstance(fault, int) else self.wrong(fault))
            for place, fault in faults[:MOST_SHOWN]
        ]
        if len(faults) > MOST_SHOWN:
            messages.append(f"{self.path} has more errors than these")
        raise InputError(*messages)

    def wrong(self, new_token: NewToken) -> str:
        field = self.fields[new_token.field]
        if len(new_token.token.encode()) >= LONGEST_TOKEN:
            fault = f"is longer than the limit of {LONGEST_TOKEN - 1} bytes; shorten it"
        else:
            fault = field.complaint(new_token.token)
        return f"{self.title(field)}: {quoted(new_token.token)} {fault}"

    def title(self, field: Field) -> str:
        if field.number < 0:
            return "a column that is not used"
        is_attribute = field.number < len(self.schema.attributes)
        return f"attribute {quoted(field.attribute.name)}" if is_attribute else "the class"

    def wrong_length(self, place: Place, length: int) -> str:
        start = place.text.content[place.position : place.position + LONGEST_TOKEN]
        line = re.split(rb"[\r\n]", start)[0].decode(errors="replace")
        expected = len(self.fields)
        message = f"{quoted(line)} has {counted(length, 'value')} instead of {expected}"
        if length > expected:
            return (
                f"{message}, running past {self.title(self.fields[-1])};"
                " declare every column, and quote any value that holds the separator"
            )
        message += f", with none for {self.title(self.fields[length])}"
        if re.search(r"\.\s+[^\s|]", line):
            return f"{message}; a period before a space ends a case, so write it as \\."
        if "|" in line:
            return f"{message}; | starts a comment, so write it as \\| in a value"
        return f"{message}; write ? for an unknown value"

    def warn_of_unknowns(self) -> None:
        for (position, is_new), count in sorted(self.unknowns.items()):
            field = self.fields[position]
            values = counted(count, "new value" if is_new else "bad value")
            self.warn(f"{self.path}: read {values} of {self.title(field)} as unknown")
