"""What every format of table is read into."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol, Self

from c45py._kernels.parse.texts import Texts
from c45py.arrays import Array, Doubles
from c45py.data.readings import TableSettings
from c45py.data.schema import Attribute, Kind
from c45py.errors import counted, quoted

EPOCH_SECONDS = 719_469 * 86_400  # the start of 1970, counted as typed moments are


class Typed(NamedTuple):
    """Cells that were never text. A moment is in seconds from C5.0's day 0, or from midnight."""

    values: Doubles  # NaN in the other cells
    kind: Kind  # continuous, time or timestamp
    has_text: bool  # otherwise the other cells are null
    is_duration: bool = False  # in seconds


class RowBlock(Protocol):
    @property
    def lines(self) -> Array:
        """Where each row starts in its file."""

    @property
    def numbers(self) -> Array:
        """Each row's place in the table, from 1."""

    @property
    def is_unterminated(self) -> bool:
        """Whether its last row ends the file, with no line end."""

    def texts(self, column: int) -> Texts:
        """Of every cell, typed ones too."""

    def typed(self, column: int) -> Typed | None: ...

    def take(self, rows: Array) -> Self: ...


class Omissions:
    """The rows that one pass over a table left out, and anything else that it should mention."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.firsts: dict[str, tuple[int, str]] = {}
        self.stray_quotes: list[int] = []

    def add(self, reason: str, count: int, line: int, text: str = "") -> None:
        self.counts[reason] = self.counts.get(reason, 0) + count
        self.firsts.setdefault(reason, (line, text))

    def warnings(self, table: Table) -> Iterator[str]:
        for reason, count in self.counts.items():
            line, text = self.firsts[reason]
            start = f", {'from ' * (count > 1)}{quoted(text)}" if text else ""
            yield f"{table.place(line)}: left out {counted(count, 'row')} {reason}{start}"
        if strays := self.stray_quotes:
            others = f" (and {len(strays) - 1} more)" * (len(strays) > 1)
            yield (
                f"{table.place(strays[0])}: a quote{others} would swallow the rows after it,"
                " so it was read as part of its cell; check the line"
            )


class Table(NamedTuple):
    name: str
    headings: list[str]
    blocks: Callable[[Omissions], Iterator[RowBlock]]  # at least one, from the first row
    settings: TableSettings = TableSettings()
    header_line: int = 0
    unit: str = "line"
    declared: Mapping[int, Attribute] = {}  # by column, where the file gives its type
    n_titles: int = 0

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}" if line else self.name


class Wanted(NamedTuple):
    """What a reader knows of a table beforehand, which helps to find its header and its end."""

    keys: frozenset[str]  # of the names of some columns
    has_header: bool = True
    values: frozenset[str] = frozenset()  # categories, which are no rows of totals
    needed: frozenset[str] = frozenset()  # the keys that are enough
