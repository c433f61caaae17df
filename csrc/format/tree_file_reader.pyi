from collections.abc import Callable, Iterator, Mapping

from c45py.arrays import Array

class TreeReader:
    def __init__(
        self,
        n_classes: int,
        labels: Mapping[str, int],
        add_test: Callable[[int, int, str, int, str], None],
    ) -> None: ...
    def read(self, lines: Iterator[str]) -> tuple[Array, Array]: ...
