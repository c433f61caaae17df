from c45py.arrays import Array, Doubles, Mask, Singles

class FuzzyGrower:
    def __init__(
        self,
        positions: Doubles,
        n_sets: Array,
        weights: Singles,
        n_classes: int,
        rough: bool,
        stop: bytearray,
    ) -> None: ...
    def choose(self, members: Array, bounds: Array, used: Array) -> tuple[Array, Mask]: ...
    def divide(
        self,
        members: Array,
        bounds: Array,
        chosen: Array,
        shares: Doubles,
        masses: Doubles,
        places: Array,
        out: Array | None,
    ) -> None: ...
