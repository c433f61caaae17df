from collections.abc import Sequence

from c45py._kernels.table import Table
from c45py.models.conditions import Condition

class Conditions:
    def __init__(self, conditions: Sequence[Condition], table: Table) -> None: ...
