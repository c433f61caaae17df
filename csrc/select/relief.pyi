from c45py.arrays import Array, Doubles, Labels, Singles

def weigh_attributes(
    values: Singles,
    unknowns: Singles,
    labels: Labels,
    weights: Singles,
    priors: Doubles,
    queries: Array,
    stop: bytearray,
) -> Doubles: ...
