from c45py._kernels.binned.grower import Grower
from c45py._kernels.binned.tree_list import TreeList
from c45py.arrays import Labels, Rows, Singles

def add_extra_tree(
    trees: TreeList,
    grower: Grower,
    rows: Rows,
    labels: Labels,
    weights: Singles,
    class_statistics: Singles,
    stop: bytearray,
) -> None: ...
