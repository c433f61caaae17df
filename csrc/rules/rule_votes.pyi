from c45py.arrays import Array, Mask
from c45py.learn.rule_pool import Pool, RuleCases
from c45py.workers import Workers

class RuleVotes:
    selection: Mask
    winners: Array
    def __init__(
        self, pool: Pool, training: RuleCases, by_vote: Array, selection: Mask, workers: Workers
    ) -> None: ...
