from c45py._kernels.covers import Covers
from c45py.arrays import Array, Labels, Mask, Singles

class Election:
    selection: Mask
    winners: Array
    def __init__(
        self,
        covers: Covers,
        rule_labels: Array,
        rule_votes: Array,
        labels: Labels,
        weights: Singles,
        losses: Singles,
        selection: Mask,
    ) -> None: ...
