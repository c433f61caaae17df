from c45py._kernels.binned.histograms import BinnedCases
from c45py.arrays import Array, Doubles, Rows, Singles

def best_conditions(
    table: BinnedCases,
    statistics: Singles,
    total: Singles,
    rows: Rows,
    ridge: float,
    category_cost: float,
) -> tuple[Singles, Array]: ...

class ScoreFit:
    shares: Singles
    def __init__(self, targets: Singles) -> None: ...
    def shift(self, rows: Rows, scores: Doubles) -> None: ...
    def improve(self, rows: Rows, scores: Doubles, is_free: Array, ridge: float) -> None: ...
    def statistics(self, outputs: Singles) -> Singles: ...
