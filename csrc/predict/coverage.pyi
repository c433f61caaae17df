from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Mask

def covered_cases(conditions: Conditions, pairs: Array, n_rules: int) -> Mask: ...
