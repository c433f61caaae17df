"""Turns estimates into probabilities, as csrc/predict/calibration.pyx does."""

import math
from collections.abc import Sequence

from c45py.export.runtime.calibration import TIE
from c45py.export.sql.decisions import LEAST_LOG, Decision, cheapest, first_highest, highest
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import real, summed
from c45py.models.calibration import Calibration


def calibrated(
    query: Pipeline, decision: Decision, calibration: Calibration
) -> tuple[str, list[str]]:
    """The class, and every class's probability."""
    if decision.is_calibrated:
        return decision.label, list(decision.estimates)
    label, odds = decision.label, _raised(query, decision.estimates, calibration.power)
    if factors := calibration.class_factors:
        odds = [query.add(f"{x} * {real(f)}", x) for x, f in zip(odds, factors, strict=True)]
    if calibration.costs is None and not calibration.decides:  # none is likelier than the class
        top = highest(query, odds)
        odds = [
            query.add(f"CASE WHEN {label} = {n} THEN {top} ELSE {each} END", label, top, each)
            for n, each in enumerate(odds)
        ]
    total = query.add(summed(odds), *odds)
    spread, even = real(calibration.spread), real(1 / len(odds))
    # They are named here, since Spark's time to plan doubles with each column that is renamed.
    shares = [
        query.add(f"{x} / {total} + {spread} * ({even} - {x} / {total})", x, total, name=f"p{n}")
        for n, x in enumerate(odds)
    ]
    if calibration.decides and calibration.costs is not None:
        label, _ = cheapest(query, shares, calibration.costs, TIE)
    elif calibration.decides:
        label, _ = first_highest(query, shares)
    return label, shares


def _raised(query: Pipeline, estimates: Sequence[str], power: float) -> Sequence[str]:
    if power == 1:
        return estimates
    top, least = highest(query, estimates), f"{math.exp(LEAST_LOG / max(power, 1)):.0e}"
    return [
        query.add(
            f"CASE WHEN {x} / {top} > {least} THEN pow({x} / {top}, {real(power)}) ELSE 0 END",
            x,
            top,
        )
        for x in estimates
    ]
