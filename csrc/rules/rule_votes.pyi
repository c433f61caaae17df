from c45py._kernels.rules.covers import Covers
from c45py.arrays import Array, Labels, Mask, Singles

class RuleVotes:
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
