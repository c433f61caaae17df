"""Finds attributes with many values and no relation to the class.

A test on one gains by chance alone, so C5.0 chooses it, and pruning then takes the subtree away.
"""

import numpy as np

from c45py._kernels.core.counting import count_codes
from c45py.arrays import Array
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE

MANY_VALUES = 30
MOST_DENSE_CELLS = 1 << 22
LEAST_DEVIATIONS = 3  # of a relation, from what chance gives


def is_noise(codes: Array, labels: Array) -> bool:
    """Whether cases that share one of many values share a class no more often than others do."""
    n_labels, n_codes = int(labels.max(initial=0)) + 1, int(codes.max(initial=0)) + 1
    if n_codes * n_labels <= MOST_DENSE_CELLS:  # counting is far quicker than sorting
        keys = codes * np.uint32(n_labels) + labels
        table = count_codes(keys.astype(np.uint32, copy=False), n_codes * n_labels)
        cells = np.flatnonzero(table)
        counts = table[cells]
    else:
        cells, counts = np.unique(codes.astype(np.int64) * n_labels + labels, return_counts=True)
    is_known = cells >= FIRST_VALUE * n_labels
    counts, (values, classes) = counts[is_known].astype(float), np.divmod(cells[is_known], n_labels)
    sizes, totals = np.bincount(values, counts), np.bincount(classes, counts)
    n_classes = np.count_nonzero(totals)
    if np.count_nonzero(sizes) < MANY_VALUES or n_classes < 2:
        return False
    # Each pair with one value adds 1/p if both are of a class with share p, less 1. By chance,
    # these terms are uncorrelated, with mean 0 and variance one less than the number of classes.
    alike = counts * (counts - 1.0) * counts.sum() / totals[classes] / sizes[values]
    sizes = sizes[sizes > 0]
    variance = 2 * (n_classes - 1) * ((sizes - 1) / sizes).sum()
    return bool(alike.sum() - (sizes - 1).sum() <= LEAST_DEVIATIONS * np.sqrt(variance))


def noisy_attributes(view: View) -> list[int]:
    attributes = view.schema.attributes
    many = (n for n in view.attributes if len(attributes[n].values) >= MANY_VALUES)
    return [n for n in many if not attributes[n].ordered and is_noise(view.codes(n), view.labels)]
