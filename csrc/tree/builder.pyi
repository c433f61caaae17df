from typing import Any

from c45py._kernels.tree.packed_rows import PackedRows
from c45py.arrays import Array, Rows, Singles
from c45py.workers import Workers

class TreeBuilder:
    has_tests: bool
    def __init__(
        self, packed_rows: PackedRows, policy: dict[str, Any], total_weight: float
    ) -> None: ...
    def grow(
        self,
        rows: Rows,
        weights: Singles,
        copies: Array | None,
        prunes_alike: bool,
        workers: Workers,
    ) -> None: ...
    def prune(
        self, rows: Rows, weights: Singles, copies: Array | None, workers: Workers
    ) -> None: ...
    def drop_rows(self) -> None: ...
    def arrays(self, node_type: object) -> tuple[Array, Singles, Array]: ...
    def clear(self) -> None: ...
    def full_frequencies(self) -> Array: ...
