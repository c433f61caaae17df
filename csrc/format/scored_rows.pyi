from c45py.arrays import Array

def join_rows(
    names: list[bytes] | None,
    first_number: int,
    middles: list[bytes],
    places: Array,
    confidences: list[bytes],
    steps: Array,
    ends: list[bytes] | None,
) -> bytes: ...
