from collections.abc import Callable

from c45py._kernels.tree.leaf_merging import Grouping
from c45py.models.tree import Tree

class Finisher:
    def __init__(
        self, blank_tree: Callable[[int], Tree], grouping: Grouping | None = None
    ) -> None: ...
