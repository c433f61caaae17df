from c45py._kernels.table import Table
from c45py.arrays import Array, Labels, Rows, Singles
from c45py.models.tree import Tree

class TreeClassifier:
    def __init__(self, tree: Tree, table: Table) -> None: ...
    def classify(
        self, rows: Rows, labels: Labels, confidences: Singles, consulted: Array | None
    ) -> None: ...
    def locate(self, rows: Rows, at: Array) -> None: ...
