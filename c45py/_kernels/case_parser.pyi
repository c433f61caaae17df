from collections.abc import Iterator

from c45py._kernels.vocabulary import Vocabulary
from c45py.arrays import Array

CATEGORY: int
SKIPPED: int
LOCATED: int

class CaseParser:
    faults: list[tuple[int, int]]
    n_cases: int
    first_position: int
    end_position: int
    def __init__(
        self,
        text: bytes,
        vocabulary: Vocabulary,
        decimal_mark: str,
        epoch_day: int,
        holds: Array,
        numbers: Array,
        codes: Array,
    ) -> None: ...
    def parse(self, start: int, stop: int, first_row: int, room: int, halt: bytearray) -> None: ...
    def strangers(self) -> Iterator[tuple[int, str, int, int]]: ...

def count_lines(text: bytes, start: int, stop: int, line_end: int) -> int: ...
