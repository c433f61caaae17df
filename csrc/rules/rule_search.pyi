from c45py._kernels.rules.case_weights import CaseWeights
from c45py._kernels.rules.covers import Covers
from c45py._kernels.rules.rule_votes import RuleVotes
from c45py.arrays import Array, Mask, Singles

def choose_greedily(
    covers: Covers,
    rules: Array,
    label: int,
    weights: CaseWeights,
    class_weight: float,
    min_cases: float,
    stop: bytearray,
) -> Mask: ...
def climb(
    rule_votes: RuleVotes, lengths: Singles, errors: float, error_rate: float, stop: bytearray
) -> None: ...
def order_by_utility(rule_votes: RuleVotes, lengths: Singles, stop: bytearray) -> list[int]: ...
