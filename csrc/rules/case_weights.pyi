from c45py._kernels.rules.covers import Covers
from c45py.arrays import Array, Doubles, Labels, Singles

class CaseWeights:
    has_costs: bool
    def __init__(self, labels: Labels, weights: Singles, losses: Singles) -> None: ...
    def weigh_covers(self, covers: Covers, labels: Array) -> Doubles: ...
