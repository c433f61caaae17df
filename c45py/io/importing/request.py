"""What the user asks of an import."""

from collections.abc import Sequence
from typing import NamedTuple

from c45py.data.readings import TableSettings
from c45py.io.importing.numbers import Conventions


class Request(NamedTuple):
    target: str
    types: Sequence[tuple[str, str]] = ()  # by the name of a column
    cuts: Sequence[float] = ()
    conventions: Conventions = Conventions()
    settings: TableSettings = TableSettings()
    markers: Sequence[str] = ()  # for unknown; each may start with COLUMN=
    kept: Sequence[str] = ()  # likewise, but values
    test_percent: float | None = None
    seed: int = 0
    group: str | None = None  # a column, or "none"; by default, the label
    test_after: tuple[str, str] | None = None  # a column and a value
