from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Array, Doubles, Labels, Rows, Singles
from c45py.models.tree import Tree

class TreeClassifier:
    def __init__(
        self, tree: Tree, dataset: NativeDataset | None, estimates: Singles | None = None
    ) -> None: ...
    def classify(
        self,
        rows: Rows,
        labels: Labels,
        confidences: Singles,
        consulted: Array | None,
        estimates: Doubles | None,
    ) -> None: ...
    def locate(self, rows: Rows, at: Array) -> None: ...
    def trace_paths(self) -> None: ...
    def by_leaf(self) -> Array: ...
