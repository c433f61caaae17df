from c45py.arrays import Array, Doubles, Singles

def associate(
    columns: Array,
    sizes: Array,
    other: Array,
    other_size: int,
    weights: Singles,
    spread: bool,
    results: Doubles,
    stop: bytearray,
) -> None: ...
