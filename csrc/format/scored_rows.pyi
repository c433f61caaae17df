from collections.abc import Iterable

from c45py.arrays import Array

class Cells:
    def __init__(
        self,
        before: str,
        texts: Iterable[str] | None = None,
        numbers: Array | None = None,
        decimals: int = 0,
    ) -> None: ...

def join_rows(columns: list[Cells], ending: str, count: int) -> str: ...
