from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Rows
from c45py.workers import Workers

class RulePaths:
    def __init__(
        self, conditions: Conditions, nodes: Array, rows: Rows, workers: Workers
    ) -> None: ...
