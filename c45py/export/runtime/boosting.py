"""Combines one case's decisions, as models/ensemble.py does."""

from collections.abc import Iterable, Sequence

from c45py.export.runtime.basics import Decision, single


def vote(decisions: Iterable[Decision], default_class: str, classes: Sequence[str]) -> Decision:
    """The trials vote with their confidences. The default class wins ties."""
    votes, total = dict.fromkeys((default_class, *classes), 0.0), 0.0
    for name, confidence in decisions:
        votes[name], total = single(votes[name] + confidence), single(total + confidence)
    shares = ((name, single(won / (total or 1))) for name, won in votes.items())
    return max(shares, key=lambda share: share[1])
