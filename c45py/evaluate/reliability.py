"""Whether things happen as often as their probabilities say."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Doubles, Mask
from c45py.evaluate.intervals import Estimate, Sampling

N_BINS = 10


class Bin(NamedTuple):
    above: float
    up_to: float
    cases: int
    mean_probability: float
    observed: Estimate


def calibration_bins(probabilities: Doubles, happened: Mask, sampling: Sampling) -> list[Bin]:
    """Of equal width, so that tied cases stay together. Empty ones are left out."""
    edges = np.arange(N_BINS + 1) / N_BINS
    bins = edges[1:-1].searchsorted(probabilities)
    counts, totals = np.bincount(bins), np.bincount(bins, probabilities)
    observed = sampling.ratios(bins, happened, np.ones(len(bins)), N_BINS)
    return [
        Bin(n / N_BINS, (n + 1) / N_BINS, int(counts[n]), float(totals[n] / counts[n]), share)
        for n, share in enumerate(observed)
        if share
    ]
