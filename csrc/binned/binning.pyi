from collections.abc import Sequence

from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Array, Rows
from c45py.models.binning import Bins

def fill_bins(
    dataset: NativeDataset, columns: Sequence[Bins], rows: Rows, table: Array
) -> None: ...
