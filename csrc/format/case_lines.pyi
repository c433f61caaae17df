from collections.abc import Sequence

from c45py._kernels.parse.numerals import NumeralFormat
from c45py._kernels.parse.texts import Texts
from c45py.arrays import Doubles

def case_lines(
    columns: Sequence[tuple[Texts | None, Doubles | None, NumeralFormat | None, bool]], n_rows: int
) -> bytes: ...
def escaped(token: str) -> str: ...
