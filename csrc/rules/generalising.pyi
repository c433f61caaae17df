from c45py._kernels.rules.case_weights import CaseWeights
from c45py._kernels.rules.rule_paths import RulePaths
from c45py.arrays import Array, Doubles, Singles

class Generaliser:
    def __init__(
        self,
        paths: RulePaths,
        weights: CaseWeights,
        condition_bits: Singles,
        class_weights: Doubles,
    ) -> None: ...
    def run(
        self, candidates: Array, sizes: Array, covers: Array, totals: Doubles, stop: bytearray
    ) -> Array: ...
    def finish(self) -> None: ...
