from c45py._kernels.tree_writer import TreeWriter

class TreeTextWriter(TreeWriter):
    def write(
        self, ordered: set[int], threshold_widths: dict[int, int], with_costs: bool
    ) -> bytes: ...
