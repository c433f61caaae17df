from c45py._kernels.core.dataset import NativeDataset
from c45py.arrays import Array, Doubles, Labels, Singles

class Covers:
    def __init__(self, starts: Array, stops: Array, places: Array, words: Array) -> None: ...
    def weigh(
        self,
        first: int,
        last: int,
        rule_labels: Array,
        labels: Labels,
        plain_weights: Singles,
        weights: Singles,
        totals: Doubles,
    ) -> None: ...
    def count(self, rule_labels: Array, class_sets: Array) -> Array: ...
    def codes_met(
        self, rule: int, dataset: NativeDataset, attribute: int, codes: tuple[int, ...]
    ) -> tuple[int, ...]: ...
    def choose_greedily(
        self, rules: Array, label: int, labels: Labels, weights: Singles, min_cases: float
    ) -> list[int]: ...
