from array import array
from collections.abc import Iterator

from c45py._kernels.parse.numerals import NumeralFormat
from c45py._kernels.parse.parsed_block import ParsedBlock
from c45py._kernels.parse.vocabulary import Vocabulary

class CaseParser:
    faults: list[tuple[int, int]]
    block: ParsedBlock
    is_clean: bool
    def __init__(
        self,
        text: bytes,
        vocabulary: Vocabulary,
        holds: array[int],
        formats: list[NumeralFormat | None],
        room: int,
        keeps_blank_rows: bool = False,
    ) -> None: ...
    def parse(self, start: int, stop: bytearray) -> bool: ...
    def last_start(self, start: int, limit: int) -> int: ...
    def new_tokens(self) -> Iterator[tuple[int, str, int, int]]: ...
