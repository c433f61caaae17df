from collections.abc import Iterable

from c45py._kernels.core.dataset import NativeDataset
from c45py.workers import Workers

class PackedRows:
    def __init__(
        self, dataset: NativeDataset, attributes: Iterable[int], workers: Workers
    ) -> None: ...
