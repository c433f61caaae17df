from c45py._kernels.binned.grower import Grower
from c45py._kernels.binned.histograms import BinnedCases
from c45py.arrays import Array, Rows, Singles
from c45py.learn.tree_search import Draft

class TreeSearch:
    def __init__(self, table: BinnedCases, statistics: Singles) -> None: ...
    def grow(
        self, grower: Grower, rows: Rows, stop: bytearray
    ) -> tuple[Array, Array, Array, Singles]: ...
    def refit(self, given: Draft, node: int, rows: Rows, means: Singles, margin: float) -> bool: ...
