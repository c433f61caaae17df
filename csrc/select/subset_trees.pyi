from c45py._kernels.tree.builder import TreeBuilder
from c45py._kernels.tree.finishing import Finisher
from c45py.arrays import Array, Doubles
from c45py.select.subset_trees import Fold

class SubsetTrees:
    n_bytes: int
    def __init__(self, builder: TreeBuilder, fold: Fold) -> None: ...
    def losses(
        self, finisher: Finisher, members: Array, starts: Array, stops: Array, stop: bytearray
    ) -> Doubles: ...
