from c45py._kernels.tree.builder import TreeBuilder
from c45py._kernels.tree.finishing import Finisher
from c45py.arrays import Array, Labels, Rows, Singles

def predict_folds(
    builder: TreeBuilder,
    finisher: Finisher,
    rows: Rows,
    weights: Singles,
    held_out: Array,
    stop: bytearray,
) -> Labels: ...
