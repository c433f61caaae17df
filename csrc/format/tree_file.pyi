from c45py._kernels.format.tree_writer import TreeWriter
from c45py.arrays import Array

class TreeFileWriter(TreeWriter):
    def write(self, order: Array, frequencies: Array, large_counts: Array | None) -> bytes: ...
