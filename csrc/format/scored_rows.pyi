from c45py.arrays import Array

def join_rows(
    names: list[bytes] | None,
    numbers: Array,
    middles: list[bytes],
    places: Array,
    confidences: list[bytes],
    steps: Array,
    ends: list[bytes] | None,
) -> bytes: ...
