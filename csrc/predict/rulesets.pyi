from c45py._kernels.rules.conditions import Conditions
from c45py.arrays import Array, Labels, Singles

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
) -> None: ...
