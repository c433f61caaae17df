"""Combines one case's verdicts, as models/ensemble.py does."""

from collections.abc import Iterable, Sequence

from c45py.report.export.runtime.basics import Verdict, single


def elect(verdicts: Iterable[Verdict], default_class: str, classes: Sequence[str]) -> Verdict:
    """The trials vote with their confidences. The default class wins ties."""
    votes, total = dict.fromkeys((default_class, *classes), 0.0), 0.0
    for name, confidence in verdicts:
        votes[name], total = single(votes[name] + confidence), single(total + confidence)
    shares = ((name, single(vote / (total or 1))) for name, vote in votes.items())
    return max(shares, key=lambda share: share[1])
