from collections.abc import Callable

from c45py.arrays import Array

class TreeReader:
    n_nodes: int
    def __init__(
        self,
        n_classes: int,
        label_of: Callable[[bytes], int],
        test_of: Callable[[int, bytes, bytes, bytes], tuple[int, int]],
    ) -> None: ...
    def read(self, content: bytes, start: int, stop: int) -> int: ...
    def lay_out(self, nodes: Array) -> Array: ...
    def fill_counts(self, table: Array) -> None: ...
