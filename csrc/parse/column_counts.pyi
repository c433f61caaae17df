from c45py._kernels.parse.texts import Texts
from c45py.arrays import Array, Doubles

class ColumnCounts:
    n_nulls: int
    n_unlisted: int
    n_rises: int
    least: float
    greatest: float
    total: float
    def __init__(self, keeps_numerals: bool) -> None: ...
    def add(
        self, texts: Texts | None, values: Doubles | None, typed_form: int, lines: Array
    ) -> Array | None: ...
    def numeral_styles(self) -> list[tuple[int, str, int, str, int]]: ...
    def texts(self) -> list[tuple[str, int, int, bool]]: ...
