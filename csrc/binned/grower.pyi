from c45py._kernels.binned.histograms import BinnedCases
from c45py.learn.growth import Growth

class Grower:
    def __init__(
        self, table: BinnedCases, growth: Growth, capacity: int, width: int, seed: int
    ) -> None: ...
