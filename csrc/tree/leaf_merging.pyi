from enum import IntEnum

from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Array, Singles
from c45py.models.tree import Tree

class Grouping(IntEnum):
    NO_GROUPING = ...
    EMPTY_LEAVES = ...
    SAME_CLASS = ...

def tidy(
    tree: Tree, dataset: NativeDataset, grouping: Grouping
) -> tuple[Array, Singles, Array, Array]: ...
