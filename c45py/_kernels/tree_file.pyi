from c45py._kernels.tree_writer import TreeWriter

class TreeFileWriter(TreeWriter):
    def write(self) -> bytes: ...
