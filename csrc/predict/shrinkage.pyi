from c45py.arrays import Array, Doubles, Singles

def shrunk_estimates(
    nodes: Array, frequencies: Singles, factors: Doubles, pseudo_cases: float, shrinkage: float
) -> Singles: ...
