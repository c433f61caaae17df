from c45py._kernels.rules.covers import Covers
from c45py.arrays import Array, Doubles, Labels, Singles

class RuleRegression:
    def __init__(
        self,
        covers: Covers,
        rules: Array,
        rule_labels: Array,
        labels: Labels,
        weights: Singles,
        n_classes: int,
    ) -> None: ...
    def fit(
        self,
        class_weights: Doubles,
        log_priors: Doubles,
        ridge: float,
        least_gain: float,
        most_sweeps: int,
        stop: bytearray,
    ) -> tuple[Doubles, Doubles]: ...
