"""Parses the blocks of a case file that is to be scored."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from c45py.data.schema import Attribute, Kind, Schema
from c45py.io.batches import Forgives, Parsed, Parser, is_wanted
from c45py.io.cases.blocks import blocks
from c45py.io.cases.dialect import detect_for_scoring
from c45py.io.cases.reader import CaseReader, checking_the_end
from c45py.io.fields import Field
from c45py.io.text import Place, Text
from c45py.workers import Workers


def case_parsers(
    rest: Iterator[Text],
    fields: list[Field],
    schema: Schema,
    forgives: Forgives,
    warn: Callable[[str], None],
) -> Iterator[Parser]:
    first = next(rest)
    # Between commas, numbers are as `import` writes them, whatever its table had.
    dialect = detect_for_scoring(first, fields, warn, schema.table.separator.strip(","))
    skipped = Field(-1, Attribute("", Kind.IGNORE), False, schema.epoch_day)
    dialect = dialect._replace(fields=[f if is_wanted(f) else skipped for f in dialect.fields])
    has_names = any(field.names_cases for field in dialect.fields)

    def parse(block: Place, workers: Workers) -> Parsed:
        text = block.text
        reader = CaseReader(text.path, [block], dialect, schema, workers, warn, forgives, False)
        columns, unseen = reader.columns(), Counter[str]()
        for (position, _), count in reader.unknowns.items():
            unseen[dialect.fields[position].attribute.name] += count
        names = reader.parsed.case_names(text) if has_names else None
        return Parsed(columns, reader.parsed.n_cases, names, None, unseen)

    starts = blocks(checking_the_end(chain([first], rest), dialect.separator, warn), dialect)
    if any(field.attribute.kind in (Kind.DATE, Kind.TIMESTAMP) for field in dialect.fields):
        opening = parse(next(starts), Workers().alone())  # it may settle their order for the others
        yield lambda workers: opening
    yield from (partial(parse, block) for block in starts)
