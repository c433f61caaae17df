from c45py._kernels.predict.trees import TreeClassifier
from c45py.arrays import Array, Doubles, Rows, Singles
from c45py.workers import Workers

def soften(
    tree: TreeClassifier,
    errors: Singles,
    rows: Rows,
    weights: Singles,
    copies: Array | None,
    workers: Workers,
) -> Doubles: ...
