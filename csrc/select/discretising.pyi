from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Labels, Rows, Singles

def find_cuts(
    dataset: NativeDataset, attribute: int, rows: Rows, labels: Labels, weights: Singles
) -> list[tuple[int, int]]: ...
