from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Singles
from c45py.learn.rule_pool import RuleCases
from c45py.workers import Workers

class RulePaths:
    def __init__(
        self,
        conditions: Conditions,
        condition_bits: Singles,
        nodes: Array,
        training: RuleCases,
        workers: Workers,
    ) -> None: ...

class Generaliser:
    def __init__(self, paths: RulePaths) -> None: ...
    def run(
        self, candidates: Array, stop: bytearray
    ) -> tuple[list[tuple[int, list[int], int]], Array, Array]: ...

def sets_of_classes(labels: Array, n_classes: int) -> Array: ...
