from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Doubles, Labels, Rows, Singles

def vote(
    conditions: Conditions,
    members: Array,
    rules: Array,
    default_class: int,
    rows: Rows,
    labels: Labels,
    confidences: Singles,
    consulted: Array | None,
    totals: Array | None,
    weights: Doubles,
    base_odds: Doubles,
    estimates: Doubles | None,
) -> None: ...
