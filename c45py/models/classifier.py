"""What every classifier can do."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from c45py._kernels.core.counting import count_codes
from c45py.arrays import Array, Doubles, Labels, Mask, Singles
from c45py.data.dataset import View
from c45py.models.calibration import Calibration
from c45py.workers import Workers


class Predictions(NamedTuple):
    labels: Labels
    confidences: Singles  # C5.0's, with which boosting votes; they are not probabilities


class Consultations:
    """For each case, the attributes whose known values a classifier looked at."""

    def __init__(self, view: View) -> None:
        n_attributes = len(view.schema.attributes)
        self.bits: Array = np.zeros(((n_attributes + 7) // 8, len(view.rows)), np.uint8)

    def cases(self, attribute: int) -> Mask:
        consulted: Mask = (self.bits[attribute // 8] & (1 << attribute % 8)) != 0
        return consulted

    def add(self, attribute: int, cases: Mask) -> None:
        self.bits[attribute // 8] |= cases.view(np.uint8) << attribute % 8

    def counts(self) -> dict[int, int]:
        """Of the cases, by attribute; only those consulted for some."""
        bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
        by_byte = np.array([count_codes(row, 256) for row in self.bits], np.int64).reshape(-1, 256)
        return {n: count for n, count in enumerate((by_byte @ bits).ravel().tolist()) if count}


class Classifier(Protocol):
    @property
    def kind(self) -> str:
        """Its name in the table of kinds. A boosted classifier has that of its members."""

    @property
    def size(self) -> int:
        """The number of its units."""

    @property
    def unit(self) -> str:
        """What its size counts: "leaves", "rules", "trees" or "attributes"."""

    @property
    def is_trivial(self) -> bool:
        """Whether it gives every case the same class without a test."""

    @property
    def default_class(self) -> int: ...

    @property
    def calibration(self) -> Calibration: ...

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        """Any `estimates` gain shares, by case and class, for calibration to work on."""

    @property
    def tested_attributes(self) -> list[int]: ...


def recalibrated[Kind: Classifier](classifier: Kind, **changes: Any) -> Kind:
    record: Any = classifier  # every one is a named tuple
    changed: Kind = record._replace(calibration=classifier.calibration._replace(**changes))
    return changed


def normalised(scores: Array) -> Doubles:
    shares: Doubles = scores / scores.sum(axis=1, keepdims=True, dtype=float)
    return shares
