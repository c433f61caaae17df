"""Parses the blocks of a case file that is to be scored."""

__lazy_modules__ = ["c45py.io.tables.arrow"]

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from c45py.data.columns import column_of_meanings
from c45py.data.schema import Attribute, Kind, Schema
from c45py.io.batches import Forgives, Parsed, Parser, is_wanted
from c45py.io.cases.blocks import blocks
from c45py.io.cases.dialect import detect_for_scoring
from c45py.io.cases.parsing import ParsedFile
from c45py.io.cases.reader import CaseReader, checking_the_end
from c45py.io.fields import Field
from c45py.io.headers import column_places
from c45py.io.tables.arrow import undo_widening
from c45py.io.text import Place, Text
from c45py.workers import Workers


def case_parsers(
    rest: Iterator[Text],
    fields: list[Field],
    schema: Schema,
    forgives: Forgives,
    warn: Callable[[str], None],
    keep: Sequence[str],
) -> Iterator[Parser]:
    first = next(rest)
    # Between commas, numbers are as `import` writes them, whatever its table had.
    dialect = detect_for_scoring(first, fields, warn, schema.table.separator.strip(","))
    places = column_places(first.path, [field.attribute.name for field in dialect.fields], keep)
    skipped = Field(-1, Attribute("", Kind.IGNORE), False, schema.epoch_day)
    located = Field(-1, Attribute("", Kind.LABEL), False, schema.epoch_day)
    located.names_cases = True
    keeping = dialect._replace(
        fields=[located if n in places else skipped for n in range(len(dialect.fields))]
    )
    dialect = dialect._replace(fields=[f if is_wanted(f) else skipped for f in dialect.fields])
    has_names = any(field.names_cases for field in dialect.fields)

    def parse(block: Place, workers: Workers) -> Parsed:
        text = block.text
        reader = CaseReader(text.path, [block], dialect, schema, workers, warn, forgives, False)
        columns, unseen = reader.columns(), Counter[str]()
        for field in (f for f in dialect.fields if f.was_single and f.number in columns):
            undo_widening(meanings := columns[field.number].meanings())
            columns[field.number] = column_of_meanings(field.attribute, meanings)
        for (position, _), count in reader.unknowns.items():
            unseen[dialect.fields[position].attribute.name] += count
        names, kept = reader.parsed.case_names(text) if has_names else None, []
        if places:  # a pass of their own, since a field gives either its meaning or its text
            again = ParsedFile(text.path, [block], keeping, workers)
            kept = [again.tokens(text, place) for place in places]
        return Parsed(columns, reader.parsed.n_cases, names, None, unseen, kept)

    starts = blocks(checking_the_end(chain([first], rest), dialect.separator, warn), dialect)
    if any(field.attribute.kind in (Kind.DATE, Kind.TIMESTAMP) for field in dialect.fields):
        opening = parse(next(starts), Workers().alone())  # it may settle their order for the others
        yield lambda workers: opening
    yield from (partial(parse, block) for block in starts)
