"""C5.0's files have no checksum, so they can hold figures that no format here can spell."""

import numpy as np

from c45py.arrays import Array
from c45py.errors import InputError
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree


def check_finite(classifier: Classifier, path: str) -> None:
    figures: list[Array] = []
    for member in members_of(classifier):
        if isinstance(member, Ruleset):
            figures.append(np.array([c.threshold for r in member.rules for c in r.conditions]))
        elif isinstance(member, Tree):
            figures += [member.nodes["threshold"], member.nodes["weight"]]
            figures += [] if member.soft_bounds is None else [member.soft_bounds]
    if not all(np.isfinite(each).all() for each in figures):
        raise InputError(
            f"{path} has a threshold or a count that is not a finite number;"
            " build the classifier again"
        )
