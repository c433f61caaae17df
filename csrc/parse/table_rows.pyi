from c45py.arrays import Array

class RowSplitter:
    content: bytearray
    edges: Array
    firsts: Array
    lengths: Array
    fills: Array
    lines: Array
    strays: list[int]
    n_bytes: int
    n_lines: int
    def __init__(
        self,
        text: bytes,
        separator: str,
        width: int,
        is_last: bool,
        most_rows: int = -1,
        quote: str = '"',
    ) -> None: ...
