from c45py.arrays import Array, Doubles, Labels

def separations(
    chosen: Doubles, others: Doubles, labels: Labels, cases: Array, stop: bytearray
) -> Doubles: ...
