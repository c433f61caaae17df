from c45py.arrays import Array, Doubles, Labels

def separations(
    chosen: Doubles,
    others: Doubles,
    labels: Labels,
    boxes: Doubles,
    bounds: Array,
    cases: Array,
    stop: bytearray,
) -> Doubles: ...
