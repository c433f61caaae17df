"""The tables of the text report, spaced as See5 spaces them."""

import math
from collections.abc import Iterator, Sequence

from c45py.arrays import Array
from c45py.data.schema import Schema
from c45py.evaluate.agreement import class_figures
from c45py.evaluate.scoring import Evaluation, Score

MOST_CLASSES_IN_MATRIX = 20
TITLES = {  # by what a classifier's size counts
    "leaves": ("Decision Tree", "Size"),
    "trees": ("   Forest    ", "Size"),
    "attributes": (" Naive Bayes ", "Atts"),
}


def headings(unit: str, with_costs: bool) -> tuple[str, str, str]:
    rule, cost = "  " + "-" * (23 if with_costs else 16), "   Cost" * with_costs
    if unit == "rules":
        title = "           Rules         " if with_costs else "        Rules     "
        return title, rule, "    No      Errors" + cost
    name, size = TITLES[unit]
    title = f"       {name}       " if with_costs else f"    {name}   "
    return title, rule + "  ", f"  {size}      Errors{cost}  "


def _errors(score: Score, evaluation: Evaluation, width: int = 4) -> str:
    cost = "" if score.mean_cost is None else f"{score.mean_cost:7.2f}"
    return f"{score.errors:{width}}({evaluation.rate(100 * score.errors):4.1f}%){cost}"


def error_table(evaluation: Evaluation) -> Iterator[str]:
    score, trials = evaluation.score, evaluation.trials
    title, rule, columns = headings(evaluation.unit, score.mean_cost is not None)
    yield f"\n{'Trial' if trials else ''}\t{title}\n{'-----' if trials else ''}\t{rule}\n"
    yield f"\t{columns}\n\n"
    for number, trial in enumerate(trials):
        yield f"{number:4}\t  {trial.size:4} {_errors(trial, evaluation)}\n"
    if not trials:
        yield f"\t  {score.size:4} {_errors(score, evaluation)}   <<\n"
    elif evaluation.unit == "rules":
        yield f"boost\t  {_errors(score, evaluation, 9)}   <<\n"
    else:
        yield f"boost\t       {_errors(score, evaluation)}   <<\n"


def band_table(evaluation: Evaluation) -> Iterator[str]:
    if evaluation.bands is None:
        return
    with_costs = evaluation.score.mean_cost is not None
    yield f"\nRule utility summary:\n\n\tRules\t      Errors{'   Cost' * with_costs}\n"
    yield f"\t-----\t      ------{'   ----' * with_costs}\n"
    for band in evaluation.bands:
        yield f"\t{'1-' * (band.size != 1)}{band.size}\t {_errors(band, evaluation)}\n"


def confusion_table(confusion: Array, classes: Sequence[str]) -> Iterator[str]:
    yield "\n\n"
    few = len(classes) <= MOST_CLASSES_IN_MATRIX
    yield from (_matrix if few else _errors_by_class)(confusion, classes)


def _column_width(largest: int, at_least: int) -> int:
    return int(math.log10(max(at_least, largest) + 100)) + 2


def _matrix(confusion: Array, classes: Sequence[str]) -> Iterator[str]:
    width = _column_width(confusion.max(), 10_000)
    letters = [f"({chr(ord('a') + number)})" for number in range(len(classes))]
    yield "\t" + "".join(letter.rjust(width) for letter in letters) + "    <-classified as\n"
    yield "\t" + ("  " + "-" * (width - 2)) * len(classes) + "\n"
    for row, letter, name in zip(confusion.tolist(), letters, classes, strict=True):
        cells = "".join(str(count or "").rjust(width) for count in row)
        yield f"\t{cells}    {letter}: class {name}\n"


def _errors_by_class(confusion: Array, classes: Sequence[str]) -> Iterator[str]:
    width = _column_width(confusion.sum(axis=1).max(), 100_000)
    name_width = max(5, *(len(name.encode()) for name in classes))
    rows: list[tuple[str, ...]] = [
        ("Class", "Cases", "False", "False"),
        ("", "", "Pos", "Neg"),
        ("-----",) * 4,
    ]
    for name, figures in zip(classes, class_figures(confusion), strict=True):
        rows.append((name, *map(str, figures[:3])))
    for name, *cells in rows:
        padding = " " * (name_width - len(name.encode()))
        yield f"\t  {name}{padding}" + "".join(f" {cell:>{width}}" for cell in cells) + "\n"


def usage_table(evaluation: Evaluation, schema: Schema) -> Iterator[str]:
    n_cases = evaluation.n_cases
    shown = {a: count for a, count in (evaluation.usage or {}).items() if 100 * count >= n_cases}
    if shown:
        yield "\n\n\tAttribute usage:\n\n"
    for attribute, count in shown.items():
        percent = (200 * count + n_cases) // (2 * n_cases)
        yield f"\t{percent:7}%  {schema.attributes[attribute].name}\n"
