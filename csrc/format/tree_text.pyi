from c45py._kernels.format.tree_writer import TreeWriter
from c45py.arrays import Array

class TreeTextWriter(TreeWriter):
    def write(
        self, is_ordered: Array, threshold_widths: Array, errors: Array, shown: Array
    ) -> bytes: ...
