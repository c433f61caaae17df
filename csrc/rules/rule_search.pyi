from c45py._kernels.rules.rule_votes import RuleVotes
from c45py.arrays import Singles

def climb(
    rule_votes: RuleVotes, lengths: Singles, errors: float, error_rate: float, stop: bytearray
) -> None: ...
def order_by_utility(rule_votes: RuleVotes, lengths: Singles, stop: bytearray) -> list[int]: ...
