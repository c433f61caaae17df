from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Array, Rows

def empty_covers(count: int) -> Array: ...

class Covers:
    def __init__(self, table: Array, owners: object) -> None: ...
    def codes_met(
        self, rule: int, dataset: NativeDataset, rows: Rows, attribute: int, codes: tuple[int, ...]
    ) -> tuple[int, ...]: ...
