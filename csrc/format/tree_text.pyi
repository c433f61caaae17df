from c45py._kernels.format.tree_writer import TreeWriter
from c45py.arrays import Array

class TreeTextWriter(TreeWriter):
    def write(self, ordered: set[int], errors: Array, shown: Array) -> bytes: ...
