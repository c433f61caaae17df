from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Mask, Rows

def covered_cases(conditions: Conditions, rows: Rows, pairs: Array, n_rules: int) -> Mask: ...
