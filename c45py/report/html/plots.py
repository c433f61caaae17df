"""The ROC, precision-recall, gains and calibration plots, as points in a unit square."""

from collections.abc import Sequence
from typing import NamedTuple

from c45py.arrays import Doubles
from c45py.evaluate.assessment import Assessment
from c45py.evaluate.reliability import Bin


class Plot(NamedTuple):
    title: str
    across: str
    up: str
    chance: tuple[float, float]  # the heights of the dashed line's ends
    lines: Sequence[str] = ()  # for each classifier, as SVG's points
    bins: Sequence[list[Bin]] = ()  # not joined, since a line would be led by the emptiest


def plots_of(assessments: Sequence[Assessment]) -> list[Plot]:
    """Of classifiers on the same cases. Without both kinds of case there is only calibration."""
    bins = [each.calibration for each in assessments]
    across = "Probability" + " of the class given" * assessments[0].measured.positive.is_averaged
    calibration = Plot("Calibration", across, "Observed", (0, 1), bins=bins)
    if not (curves := [each.curves for each in assessments if each.curves]):
        return [calibration]
    share = float(curves[0].precisions[-1])
    roc = [_points(each.false_positive_rates, each.recalls) for each in curves]
    # Precision does not change in a straight line, so it is drawn in the steps that are averaged.
    steps = [_points(each.recalls.repeat(2)[:-1], each.precisions.repeat(2)[1:]) for each in curves]
    gains = [_points(each.depths, each.recalls) for each in curves]
    return [
        Plot("ROC", "False positive rate", "Recall", (0, 1), roc),
        Plot("Precision and recall", "Recall", "Precision", (share, share), steps),
        Plot("Gains", "Share of cases, likeliest first", "Share found", (0, 1), gains),
        calibration,
    ]


def _points(across: Doubles, up: Doubles) -> str:
    return " ".join(f"{x:.4g},{y:.4g}" for x, y in zip(across.round(4), up.round(4), strict=True))
