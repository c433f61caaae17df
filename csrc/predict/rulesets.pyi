from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Doubles, Labels, Singles

def vote(
    conditions: Conditions,
    members: Array,
    rules: Array,
    default_class: int,
    start: int,
    labels: Labels,
    confidences: Singles,
    consulted: Array | None,
    totals: Array | None,
    weights: Doubles,
    base_odds: Doubles,
    estimates: Doubles | None,
) -> None: ...
