from c45py._kernels.conditions import Conditions
from c45py.arrays import Array, Labels, Singles
from c45py.workers import Workers

class Evidence:
    def __init__(
        self,
        conditions: Conditions,
        condition_bits: Singles,
        nodes: Array,
        labels: Labels,
        weights: Singles,
        losses: Singles,
        workers: Workers,
    ) -> None: ...

class Generaliser:
    def __init__(self, evidence: Evidence) -> None: ...
    def run(
        self, candidates: Array, stop: bytearray
    ) -> tuple[list[tuple[int, list[int], int]], Array, Array]: ...
