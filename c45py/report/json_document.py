"""The envelope of every JSON document, which is written in pieces."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from c45py import __version__
from c45py.report.presenter import Record

VERSION = 1
CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class LongList:
    """Stands for a list that may be too large to hold, such as one of nodes by classes."""

    length: int
    cells_per_item: int
    items: Callable[[slice], Sequence[object]]  # as plain data

    def pieces(self) -> Iterator[str]:
        step = max(1, CELLS_AT_ONCE // self.cells_per_item)
        yield "["
        for start in range(0, self.length, step):
            items = self.items(slice(start, min(start + step, self.length)))
            yield ", " * bool(start) + json.dumps(items, allow_nan=False)[1:-1]
        yield "]"


def dump(kind: str, record: Record) -> Iterator[str]:
    """A piece never ends within a string."""
    envelope = {"format": f"c45py-{kind}", "version": VERSION, "c45py": __version__}
    lists: list[LongList] = []
    marker = os.urandom(16).hex()  # so that no name in the record can be mistaken for it

    def put_off(value: LongList) -> str:
        lists.append(value)
        return marker

    text = json.dumps(envelope | record, allow_nan=False, default=put_off) + "\n"
    first, *others = text.split(f'"{marker}"')
    yield first
    for each, following in zip(lists, others, strict=True):
        yield from each.pieces()
        yield following
