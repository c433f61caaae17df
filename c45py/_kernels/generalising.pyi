from c45py._kernels.conditions import Conditions
from c45py.arrays import Array, Singles
from c45py.learn.rule_pool import Lesson
from c45py.workers import Workers

class Evidence:
    def __init__(
        self,
        conditions: Conditions,
        condition_bits: Singles,
        nodes: Array,
        lesson: Lesson,
        workers: Workers,
    ) -> None: ...

class Generaliser:
    def __init__(self, evidence: Evidence) -> None: ...
    def run(
        self, candidates: Array, stop: bytearray
    ) -> tuple[list[tuple[int, list[int], int]], Array, Array]: ...

def sets_of_classes(labels: Array, n_classes: int) -> Array: ...
