from collections.abc import Callable

from c45py._kernels.tree.builder import TreeBuilder
from c45py.arrays import Array, Labels, Rows, Singles
from c45py.models.tree import Tree

class FoldTrees:
    def __init__(self, blank_tree: Callable[[int], Tree]) -> None: ...
    def predict(
        self, builder: TreeBuilder, rows: Rows, weights: Singles, held_out: Array, stop: bytearray
    ) -> Labels: ...
