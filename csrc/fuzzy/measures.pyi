from c45py.arrays import Array, Doubles, Singles

def significance(
    members: Array, weights: Singles, n_classes: int, positions: Doubles, n_sets: int
) -> tuple[float, float]: ...
