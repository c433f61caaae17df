"""Measures as plain data, which every command's JSON shares."""

from collections.abc import Sequence

from c45py.arrays import Array
from c45py.evaluate.agreement import SparseConfusion, class_figures, kappa
from c45py.evaluate.assessment import Assessment, Difference, Estimates
from c45py.evaluate.intervals import Estimate
from c45py.evaluate.measures import Measured
from c45py.evaluate.requirements import Check
from c45py.report.json_document import LongList
from c45py.report.presenter import Record


def agreement_record(confusion: Array, classes: Sequence[str]) -> Record:
    by_class = zip(classes, class_figures(confusion), strict=True)
    sparse, size = SparseConfusion.of(confusion), len(classes)
    return {
        "confusion": LongList(size, size, lambda rows: sparse.table(rows).tolist()),
        "per_class": [{"class": name} | figures._asdict() for name, figures in by_class],
        "kappa": kappa(confusion),
    }


def values_record(measured: Measured, classes: Sequence[str]) -> Record:
    label, is_averaged, _ = measured.positive
    return {**measured.values, "positive": classes[label], "averaged": is_averaged}


def measured_record(measured: Measured, classes: Sequence[str]) -> Record:
    baseline = {"class": classes[measured.baseline_class], **measured.baseline}
    return values_record(measured, classes) | {"baseline": baseline}


def assessment_record(assessment: Assessment, classes: Sequence[str]) -> Record:
    agreement = agreement_record(assessment.confusion, classes)
    for label, row in enumerate(agreement["per_class"]):
        row["intervals"] = _intervals({n: each[label] for n, each in assessment.by_class.items()})
    return {
        "cases": assessment.n_cases,
        "groups": assessment.n_groups,
        **measured_record(assessment.measured, classes),
        "intervals": _intervals(assessment.estimates),
        **agreement,
        "gains": [row._asdict() for row in assessment.gains],
        "calibration": [
            row._asdict() | {"observed": row.observed.value, "interval": _interval(row.observed)}
            for row in assessment.calibration
        ],
        "cutoffs": [row._asdict() for row in assessment.cutoffs],
    }


def difference_record(difference: Difference) -> Record:
    return {
        "judged_by": difference.judged_by,
        "verdict": difference.verdict,
        **{name: each and each.value for name, each in difference.estimates.items()},
        "intervals": _intervals(difference.estimates),
    }


def check_records(checks: Sequence[Check]) -> list[Record]:
    return [{"requirement": c.requirement.text, "value": c.value, "met": c.is_met} for c in checks]


def _intervals(estimates: Estimates) -> Record:
    return {name: each and _interval(each) for name, each in estimates.items()}


def _interval(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]
