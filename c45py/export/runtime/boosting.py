"""Combines one case's decisions, as models/ensemble.py does."""

from collections.abc import Sequence

from c45py.export.runtime.basics import Decision, first_highest, single


def combine(decisions: Sequence[Decision], default_label: int) -> Decision:
    """The trials vote for the class, and their estimates add up."""
    estimates = [sum(each) for each in zip(*(d.estimates for d in decisions), strict=True)]
    votes, total = [0.0] * len(estimates), 0.0
    for label, _, vote in decisions:
        votes[label], total = single(votes[label] + vote), single(total + vote)
    shares = [single(won / (total or 1)) for won in votes]
    return Decision(first_highest(shares, default_label), estimates)
