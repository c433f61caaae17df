"""Parses the blocks of a table that is to be scored."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from c45py.data.columns import column_of_meanings
from c45py.data.schema import Kind, Schema
from c45py.errors import quoted
from c45py.io.batches import Forgives, Parsed, Parser, is_wanted
from c45py.io.fields import Field
from c45py.io.headers import check_header, column_places, named_fields
from c45py.io.notation import settle_dates, settle_numbers
from c45py.io.tables.columns import ColumnReader, check_end
from c45py.io.tables.table import Omissions, RowBlock, Table
from c45py.workers import Workers

SAMPLE_CELLS = 5000


def table_parsers(
    table: Table,
    fields: list[Field],
    schema: Schema,
    forgives: Forgives,
    warn: Callable[[str], None],
    keep: Sequence[str],
) -> Iterator[Parser]:
    named, place = named_fields(table.headings, fields), table.place(table.header_line)
    check_header(place, table.headings, named, fields)
    places = column_places(place, table.headings, keep)
    label = next((field for field in fields if field.names_cases), None)
    if label and label not in named:
        warn(
            f"{place}: the header has no column {quoted(label.attribute.name)} to name the cases,"
            " so they are called row 1, row 2 and so on"
        )
    wanted = {n: f for n, f in enumerate(named) if f and is_wanted(f) and not f.names_cases}
    omissions = Omissions()
    blocks = table.blocks(omissions)
    first = next(blocks)
    _settle(table, first, wanted, schema.table.separator, warn)
    reader = ColumnReader(table, wanted, forgives)

    def parse(block: RowBlock, workers: Workers) -> Parsed:
        meanings, n_forgiven = reader.read(block, wanted)
        columns = {
            f.number: column_of_meanings(f.attribute, meanings[n]) for n, f in wanted.items()
        }
        unseen, names = Counter({wanted[n].attribute.name: k for n, k in n_forgiven.items()}), None
        if label in named and label:
            names = list(block.texts(named.index(label)))
        elif label:
            names = [f"row {number}" for number in block.numbers.tolist()]
        kept = [list(block.texts(column)) for column in places]
        return Parsed(columns, len(block.lines), names, block.numbers, unseen, kept)

    for block in chain([first], blocks):
        if named[-1]:
            check_end(table, block, warn, named[-1].attribute.reading.decimal)
        yield partial(parse, block)
    for message in omissions.warnings(table):
        warn(message)


def _settle(
    table: Table,
    block: RowBlock,
    fields: dict[int, Field],
    usual_separator: str,
    warn: Callable[[str], None],
) -> None:
    numeric = {column: field for column, field in fields.items() if field.attribute.is_numeric}
    rows, samples = slice(max(10, SAMPLE_CELLS // max(1, len(numeric)))), {}
    for column, field in numeric.items():
        # Without a header, the file may be one that `import` wrote, in which 85% is 85.
        field.needs_unit = "%" in field.reading.units and table.settings.header
        if block.typed(column) is None:
            cells = zip(block.texts(column).take(rows), block.lines[rows].tolist(), strict=True)
            samples[field] = [(cell, table.place(line)) for cell, line in cells]
    separator, has_header = table.settings.separator, table.settings.header
    is_whole = len(block.lines) <= rows.stop  # a block that is not the last is far longer
    settle_numbers(
        samples,
        separator,
        usual_separator,
        lambda m: warn(f"{table.name}: {m}"),
        is_table=has_header,
        is_whole=is_whole,
    )
    for field in samples:
        if field.attribute.kind is not Kind.CONTINUOUS:
            settle_dates(field, (cell for cell, _ in samples[field]), may_reorder=False)
