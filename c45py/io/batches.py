"""What a block of a file to be scored is parsed into, whatever the file's format."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from c45py.arrays import Array
from c45py.data.columns import Column
from c45py.io.fields import Field
from c45py.workers import Workers


class Parsed(NamedTuple):
    columns: dict[int, Column]
    n_cases: int
    names: list[str] | None
    numbers: Array | None
    unseen: Counter[str]
    kept: list[list[str]]  # the cells of the columns to be kept, as typed


type Parser = Callable[[Workers], Parsed]
type Forgives = Callable[[Field, str], bool]  # whether a token with no meaning is unknown


def is_wanted(field: Field) -> bool:
    return field.is_class or field.names_cases or not field.is_optional
