"""The tables of the text report, spaced as See5 spaces them."""

import math
from collections.abc import Iterator, Sequence

from c45py.arrays import Array
from c45py.data.schema import Schema
from c45py.evaluate.scoring import Evaluation, Score

MOST_CLASSES_IN_MATRIX = 20

TREE_HEADINGS = ("    Decision Tree   ", "  ----------------  ", "  Size      Errors  ")
TREE_COST_HEADINGS = (
    "       Decision Tree       ",
    "  -----------------------  ",
    "  Size      Errors   Cost  ",
)


def error_table(evaluation: Evaluation) -> Iterator[str]:
    def errors(score: Score) -> str:
        cost = "" if score.mean_cost is None else f"{score.mean_cost:7.2f}"
        return f"{score.errors:4}({100 * score.errors / evaluation.n_cases:4.1f}%){cost}"

    score, trials = evaluation.score, evaluation.trials
    title, rule, columns = TREE_HEADINGS if score.mean_cost is None else TREE_COST_HEADINGS
    yield f"\n{'Trial' if trials else ''}\t{title}\n{'-----' if trials else ''}\t{rule}\n"
    yield f"\t{columns}\n\n"
    for number, trial in enumerate(trials):
        yield f"{number:4}\t  {trial.size:4} {errors(trial)}\n"
    yield "boost\t       " if trials else f"\t  {score.size:4} "
    yield f"{errors(score)}   <<\n"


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
    cases, right = confusion.sum(axis=1), confusion.diagonal()
    width = _column_width(cases.max(), 100_000)
    name_width = max(5, *(len(name.encode()) for name in classes))
    rows = [("Class", "Cases", "False", "False"), ("", "", "Pos", "Neg"), ("-----",) * 4]
    rows += zip(classes, cases, confusion.sum(axis=0) - right, cases - right, strict=True)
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
