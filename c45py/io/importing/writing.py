"""Writes an imported table's .names file and its cases."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from c45py._kernels.format.case_lines import case_lines, escaped
from c45py._kernels.parse.numerals import NumeralFormat
from c45py._kernels.parse.texts import Texts, texts_of
from c45py.arrays import Doubles, Mask
from c45py.data.readings import TableSettings
from c45py.data.schema import UNKNOWN, Attribute, Kind, Schema
from c45py.errors import InputError, quoted
from c45py.io.fields import Field
from c45py.io.importing.column import Decision
from c45py.io.names.grammar import TYPES, parse_names
from c45py.io.names.readings import comment, origin_comment
from c45py.io.tables.columns import ColumnReader
from c45py.io.tables.table import RowBlock, Table
from c45py.io.text import Text
from c45py.workers import Workers

type Output = tuple[Texts | None, Doubles | None, NumeralFormat | None, bool]


def names_file(
    source: str,
    settings: TableSettings,
    decisions: Sequence[Decision],
    target: int,
    cuts: Sequence[float],
) -> bytes:
    thresholds = ": " + ", ".join(map(repr, cuts)) if cuts else ""
    lines = [origin_comment(source), comment(settings)]
    lines += ["", f"{escaped(decisions[target].attribute.name)}{thresholds}.  | the target", ""]
    for attribute, reason, _ in decisions:
        declaration = ", ".join(map(escaped, attribute.values)) or attribute.kind.value
        if len(attribute.values) == 1 and declaration.lower().startswith((*TYPES, "discrete")):
            declaration += ", N/A"  # or it would be taken for a type
        line = f"{escaped(attribute.name)}: {'[ordered] ' * attribute.ordered}{declaration}."
        lines.append(f"{line}  {comment(attribute.reading, reason)}".rstrip())
    content = "\n".join([*lines, ""]).encode(errors="replace")
    schema = parse_names(
        Text(f"the declarations made from {source}", content), lambda warning: None
    )
    if len(schema.attributes) != len(decisions):
        raise InputError(f"{source} has a column whose name cannot be declared; rename it")
    return content


class CaseWriter:
    """Reads the cells as `predict` will, so that whatever is imported can be scored."""

    def __init__(
        self,
        table: Table,
        attributes: Sequence[Attribute],
        target: int,
        blocks: Callable[[], Iterator[RowBlock]],
        workers: Workers,
    ) -> None:
        self.table, self.blocks, self.workers, self.width = table, blocks, workers, len(attributes)
        epoch_day = Schema((), (), datetime.date.today()).epoch_day
        self.fields = {
            number: Field(number, attribute, number == target, epoch_day)
            for number, attribute in enumerate(attributes)
            if not attribute.is_discarded
        }
        self.reader = ColumnReader(table, self.fields, Field.is_unseen, _advice)
        self.words = {
            number: texts_of(["?", "N/A", *map(escaped, field.attribute.values)])
            for number, field in self.fields.items()
            if field.attribute.kind is Kind.DISCRETE
        }
        self.n_unknown: Counter[int] = Counter()  # by column, of the cases written so far

    def lines(self, is_wanted: Mask) -> Iterator[bytes]:
        def wanted_blocks() -> Iterator[RowBlock]:
            start = 0
            for block in self.blocks():
                wanted, start = (
                    is_wanted[start : start + len(block.lines)],
                    start + len(block.lines),
                )
                if start > len(is_wanted):
                    break
                yield block if wanted.all() else block.take(np.flatnonzero(wanted))
            if start != len(is_wanted):
                raise InputError(
                    f"{self.table.name} changed while it was being read; run this again"
                )

        self.workers.progress("Writing the cases", 0, 1)
        for content, counts in self.workers.stream(
            self._lines, wanted_blocks(), self.workers.count
        ):
            self.n_unknown.update(counts)
            yield content

    def _lines(self, block: RowBlock, workers: Workers) -> tuple[bytes, dict[int, int]]:
        outputs: list[Output] = []
        n_unknown, read = {}, self.reader.read(block, self.fields)[0]
        for number in range(self.width):
            if (field := self.fields.get(number)) is None:
                outputs.append((block.texts(number), None, None, True))
                continue
            meanings = read[number]
            if number in self.words:
                outputs.append(
                    (self.words[number].take(meanings.astype(np.intp)), None, None, False)
                )
                count = np.count_nonzero(meanings == UNKNOWN)
            else:
                is_plain = field.reading.decimal == "." and not block.typed(number)
                outputs.append(
                    (block.texts(number) if is_plain else None, meanings, field.format, False)
                )
                count = np.count_nonzero(np.isnan(meanings))
            if count:
                n_unknown[number] = int(count)
        return case_lines(outputs, len(block.lines)), n_unknown


def _advice(field: Field, cell: str) -> str:
    return (
        f", or give --unknown {quoted(cell)} or --type {quoted(field.attribute.name + '=discrete')}"
    )
