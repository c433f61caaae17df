"""Size against quality: the table and the findings that the text and the page share."""

import textwrap
from collections.abc import Iterator, Sequence

from c45py.evaluate.comparison import Outcome
from c45py.evaluate.measure_names import MEASURES
from c45py.report.comparison import group_by_stem, listed, overall_winner
from c45py.report.measure_tables import figure_of
from c45py.report.plain_tables import NOTE_WIDTH, UNDEFINED, Table, table_text

HEADINGS = {"mean_cost": "cost", "error_rate": "error", "auc": "AUC", "brier": "Brier"}
SINGULARS = {"leaves": "leaf", "rules": "rule", "attributes": "attribute"}


def line_up_text(outcomes: Sequence[Outcome], runs: int, seed: int) -> Iterator[str]:
    yield f"Means over the held-out cases of {runs} random splits, seed {seed}.\n"
    for of_stem in group_by_stem(outcomes):
        yield table_text(line_up_table(by_size(of_stem), of_stem[0].stem))
        for paragraph in findings(of_stem):
            yield f"\n{textwrap.fill(paragraph, NOTE_WIDTH, break_on_hyphens=False)}\n"
    if winner := overall_winner(outcomes):
        yield f"\n{winner}\n"


def by_size(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return sorted(outcomes, key=lambda each: (not each.has_comparable_size, each.size))


def loss_of(outcome: Outcome) -> str:
    """The measure that picks the best, and that the tests go by."""
    return "error_rate" if outcome.mean_cost is None else "mean_cost"


def value_of(outcome: Outcome, measure: str) -> float | None:
    assert outcome.measured
    return outcome.measured.values[measure]


def size_of(outcome: Outcome) -> str:
    if outcome.size == 1:
        return f"1 {SINGULARS[outcome.unit]}"
    return f"{outcome.size:,.{int(outcome.size < 100)}f} {outcome.unit}"


def line_up_table(outcomes: Sequence[Outcome], title: str) -> Table:
    first = outcomes[0]
    measures = [name for name in HEADINGS if name != "mean_cost" or first.mean_cost is not None]
    headings = ["model", "size", *map(HEADINGS.__getitem__, measures), "seconds", "gap", "p"]
    rows = [
        [
            each.name,
            size_of(each),
            *(figure_of(name, value_of(each, name)) for name in measures),
            f"{each.seconds:.2f}",
            *_against_best(each),
        ]
        for each in outcomes
    ]
    marks = {row: mark for row, each in enumerate(outcomes) if (mark := _mark(each))}
    note = (
        f"Training cases in each split: {first.n_training:,}. An ensemble's size is the total of"
        f" its members'. The gap is in {MEASURES[loss_of(first)].title}, from the best, and p is"
        " from the corrected resampled t-test; below 0.05, a model is marked as worse."
    )
    if not all(each.has_comparable_size for each in outcomes):
        note += " Naive Bayes has no leaves or rules, so its size is not compared."
    return Table("line-up", title, note, headings, rows, marks if outcomes[1:] else {})


def findings(outcomes: Sequence[Outcome]) -> list[str]:
    """Paragraphs on the outcomes of one stem, unless there is nothing to choose between."""
    if len(outcomes) == 1:
        return []
    best = [each for each in outcomes if each.best]
    loss, names = loss_of(best[0]), listed([_called(each) for each in best])
    title, value = MEASURES[loss].title, figure_of(loss, value_of(best[0], loss))
    lowest = f"The lowest {title}, {value}, is that of {names}."
    smallest = next((each for each in outcomes if each.smallest), None)
    if not smallest:
        has_any = any(each.has_comparable_size for each in outcomes)
        return [lowest, *["Every model of leaves or rules is significantly worse."] * has_any]
    chosen = f"{_called(smallest)}, with {size_of(smallest)}"
    found = f"The smallest model that the data cannot tell from the best is {chosen}."
    if smallest.best:
        return [lowest, f"{found} It is {'one of ' * bool(best[1:])}the best itself."]
    gap = smallest.excess
    most = min(gap + smallest.excess_margin, MEASURES[loss].most)
    return [
        lowest,
        f"{found} That does not make them equal: its {title} is higher by {_amount(loss, gap)},"
        f" and the 95% interval of that gap reaches {_amount(loss, most)}.",
    ]


def _called(outcome: Outcome) -> str:
    return f"'{outcome.name}'" if outcome.options else f"the {outcome.name}"


def _amount(loss: str, gap: float) -> str:
    return f"{100 * gap:.2f} points" if MEASURES[loss].is_share else figure_of(loss, gap)


def _against_best(outcome: Outcome) -> tuple[str, str]:
    if not (test := outcome.against_best):
        return UNDEFINED, UNDEFINED
    gap = figure_of(loss_of(outcome), outcome.excess, "+")
    return gap, "<0.001" if test.p < 0.001 else f"{test.p:.3f}"


def _mark(outcome: Outcome) -> str:
    if outcome.against_best and outcome.against_best.verdict:
        return "worse"
    return ", ".join(["best"] * outcome.best + ["smallest not worse"] * outcome.smallest)
