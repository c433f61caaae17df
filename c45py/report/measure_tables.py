"""Measures as tables of text, which the text report and the pages both draw."""

from collections.abc import Sequence

from c45py.evaluate.assessment import Assessment, Difference
from c45py.evaluate.intervals import Estimate
from c45py.evaluate.measure_names import MEASURES
from c45py.evaluate.measures import Measured, Positive
from c45py.evaluate.requirements import Check
from c45py.report.plain_tables import UNDEFINED, Table


def figure_of(name: str, value: float | None, sign: str = "") -> str:
    """A measure's value. The `sign` is + for a difference."""
    if value is None:
        return UNDEFINED
    return f"{value:{sign}z.2%}" if MEASURES[name].is_share else f"{value:{sign}z,.4f}"


def interval_of(name: str, estimate: Estimate | None, sign: str = "") -> str:
    if estimate is None:
        return UNDEFINED
    return f"{figure_of(name, estimate.low, sign)} to {figure_of(name, estimate.high, sign)}"


def shown_measures(measured: Measured) -> list[str]:
    return [name for name in MEASURES if name != "mean_cost" or measured.values[name] is not None]


def positive_note(positive: Positive, classes: Sequence[str]) -> str:
    whose = "means over the classes" if positive.is_averaged else f"for '{classes[positive.label]}'"
    return f"Precision, recall, F1, AUC and average precision are {whose}."


def measures_table(
    measured: Measured, assessment: Assessment | None, classes: Sequence[str]
) -> Table:
    """Without an assessment it has no intervals."""
    headings = ["measure", "value", *["95% interval"] * bool(assessment), "baseline"]
    rows = [
        [
            MEASURES[name].title,
            figure_of(name, measured.values[name]),
            *([interval_of(name, assessment.estimates[name])] if assessment else []),
            figure_of(name, measured.baseline[name]),
        ]
        for name in shown_measures(measured)
    ]
    note = (
        f"{positive_note(measured.positive, classes)} The baseline always gives"
        f" '{classes[measured.baseline_class]}', with each class's share as its probability."
    )
    if assessment and assessment.n_groups:
        note += f" The intervals allow for the cases' {assessment.n_groups:,} groups."
    return Table("measures", "Measures", note, headings, rows)


def requirements_table(checks: Sequence[Check]) -> Table:
    rows = [[each.requirement.text, each.shown] for each in checks]
    marks = {place: "met" if each.is_met else "failed" for place, each in enumerate(checks)}
    return Table("requirements", "Requirements", "", ["requirement", "value"], rows, marks)


def class_table(assessment: Assessment, classes: Sequence[str]) -> Table:
    def cell(name: str, estimate: Estimate | None) -> str:
        form = ".1%" if MEASURES[name].is_share else ".3f"
        return "{:{f}} ({:{f}} to {:{f}})".format(*estimate, f=form) if estimate else UNDEFINED

    counts, by_class = assessment.confusion.sum(axis=1).tolist(), assessment.by_class
    rows = [
        [name, f"{counts[label]:,}", *(cell(n, each[label]) for n, each in by_class.items())]
        for label, name in enumerate(classes)
        if by_class["f1"][label]
    ]
    headings = ["class", "cases", *(MEASURES[name].title for name in by_class)]
    return Table("classes", "By class", "With 95% intervals.", headings, rows)


def decision_tables(assessment: Assessment, classes: Sequence[str]) -> list[Table]:
    positive = classes[assessment.measured.positive.label]
    tables = (_gains, _calibration, _cutoffs)
    return [table for make in tables if (table := make(assessment, positive)).rows]


def _gains(assessment: Assessment, positive: str) -> Table:
    note = (
        f"The cases with the highest probabilities of '{positive}', and how many of that class"
        " they hold. Tied cases count in proportion."
    )
    headings = ["top", "cases", "found", "gain", "precision", "lift", "down to"]
    rows = [
        [
            f"{row.depth:.0%}",
            *(f"{count:,.{int(count < 100)}f}" for count in (row.cases, row.positives)),
            f"{row.gain:.1%}",
            f"{row.precision:.1%}",
            f"{row.lift:.2f}",
            f"{row.least_probability:.4f}",
        ]
        for row in assessment.gains
    ]
    return Table("gains", "Gains and lift", note, headings, rows)


def _calibration(assessment: Assessment, positive: str) -> Table:
    note = f"The probability of '{positive}', and how often that was the class."
    if assessment.measured.positive.is_averaged:
        note = "The probability of the class given, and how often that was right."
    rows = [
        [
            f"{row.above:.1f} to {row.up_to:.1f}",
            f"{row.cases:,}",
            f"{row.mean_probability:.1%}",
            f"{row.observed.value:.1%}",
            f"{row.observed.low:.1%} to {row.observed.high:.1%}",
        ]
        for row in assessment.calibration
    ]
    headings = ["probability", "cases", "expected", "observed", "95% interval"]
    return Table("calibration", "Calibration", note, headings, rows)


def _cutoffs(assessment: Assessment, positive: str) -> Table:
    loss = "error_rate" if assessment.measured.values["mean_cost"] is None else "mean_cost"
    note = (
        f"Giving '{positive}' where its probability is at least the cut-off. The cheapest is"
        " chosen on these cases, so expect it to do a little worse on others."
    )
    headings = ["cut-off", "false positives", "false negatives", "precision", "recall"]
    rows = [
        [
            f"{row.cutoff:.15f}".rstrip("0").rstrip("."),
            f"{row.false_positives:,}",
            f"{row.false_negatives:,}",
            *(
                UNDEFINED if share is None else f"{share:.1%}"
                for share in (row.precision, row.recall)
            ),
            figure_of(loss, getattr(row, loss)),
        ]
        for row in assessment.cutoffs
    ]
    marks = {place: "cheapest" for place, row in enumerate(assessment.cutoffs) if row.cheapest}
    return Table("cutoffs", "Cut-offs", note, [*headings, MEASURES[loss].title], rows, marks)


def difference_table(difference: Difference, name: str, first: str) -> Table:
    rows, marks = list[list[str]](), {}
    for measure, estimate in difference.estimates.items():
        if estimate is None:
            continue
        if estimate.low > 0 or estimate.high < 0:
            is_better = (estimate.value < 0) == MEASURES[measure].lower_is_better
            marks[len(rows)] = "better" if is_better else "worse"
        figures = figure_of(measure, estimate.value, "+"), interval_of(measure, estimate, "+")
        rows.append([MEASURES[measure].title, *figures])
    headings = ["measure", "difference", "95% interval"]
    note = "On the same cases. A difference is marked if its interval leaves out zero."
    return Table("difference", f"{name} minus {first}", note, headings, rows, marks)
