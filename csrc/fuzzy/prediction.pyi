from c45py.arrays import Array, Doubles

def fuzzy_scores(
    nodes: Array,
    shares: Doubles,
    proportions: Doubles,
    places: Array,
    positions: Doubles,
    consulted: Array | None,
    stop: bytearray,
) -> Doubles: ...
