from c45py._kernels.table import Table
from c45py.arrays import Labels, Rows, Singles

def find_cuts(
    table: Table, attribute: int, rows: Rows, labels: Labels, weights: Singles
) -> list[tuple[int, int]]: ...
