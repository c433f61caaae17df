"""What was chosen before learning."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from c45py.data.schema import Schema
from c45py.errors import counted
from c45py.report.plain_tables import aligned
from c45py.select.selection import Selection

BAR_WIDTH = 30
TITLES = {
    "cfs": "CFS",
    "wrapper": "the wrapper",
    "mrmr": "mRMR",
    "fuzzy-rough": "QuickReduct",
    "gain": "information gain",
    "gain-ratio": "gain ratio",
    "chi2": "chi-squared",
    "relief": "ReliefF",
    "oner": "OneR",
}


def _names(attributes: Iterable[int], schema: Schema) -> list[str]:
    return [schema.attributes[number].name for number in attributes]


def named_scores(scores: Mapping[int, float], schema: Schema) -> list[tuple[str, float]]:
    return list(zip(_names(scores, schema), scores.values(), strict=True))


def selection_text(selection: Selection, schema: Schema) -> Iterator[str]:
    if selection.method == "winnow":
        yield from _winnowing(selection, schema)
        return
    merit = "" if selection.merit is None else f" (merit {selection.merit:.4f})"
    yield f"\n{len(selection.kept)} of {counted(selection.n_offered, 'attribute')} selected by"
    yield f" {TITLES[selection.method]}{merit}{':' * bool(selection.kept)}\n"
    yield from (f"    {name}\n" for name in _names(selection.kept, schema))


def search_text(selection: Selection, schema: Schema) -> Iterator[str]:
    """The selection, and how it was reached."""
    yield from selection_text(selection, schema)
    if selection.scores:
        yield "\n"
        yield from ranking_text(named_scores(selection.scores, schema), selection.method)
    if selection.order:
        yield "\nPool, in mRMR order:\n"
        yield from (f"{n:6}  {name}\n" for n, name in enumerate(_names(selection.order, schema), 1))
    if selection.path:
        yield "\nSearch path:\n     merit   size  change\n"
    before = None
    for subset, score in selection.path:
        change = "start"
        if before is not None:
            moved = sorted(subset ^ before)
            words = zip(moved, _names(moved, schema), strict=True)
            change = ", ".join(
                f"{'+' if number in subset else '-'} {name}" for number, name in words
            )
        yield f"{score:10.4f} {len(subset):6}  {change}\n"
        before = subset
    if selection.added:
        yield "\nThen added as locally predictive:\n"
        yield from (f"    {name}\n" for name in _names(selection.added, schema))


def kept_in_folds_text(kept: dict[int, int], n_folds: int, schema: Schema) -> Iterator[str]:
    if kept:
        yield f"\n\n\tAttributes kept, of {n_folds} folds:\n\n"
    yield from (
        f"\t{count:7}  {schema.attributes[number].name}\n" for number, count in kept.items()
    )


def ranking_text(ranking: Sequence[tuple[str, float]], method: str) -> Iterator[str]:
    top = max([score for _, score in ranking] + [1e-12])
    rows = [["attribute", method], *([name, f"{score:.4f}"] for name, score in ranking)]
    bars = ["", *("#" * round(BAR_WIDTH * score / top) for _, score in ranking)]
    for line, bar in zip(aligned(rows), bars, strict=True):
        yield f"{line.rstrip()}  {bar}".rstrip() + "\n"


def _winnowing(selection: Selection, schema: Schema) -> Iterator[str]:
    n_dropped = selection.n_offered - len(selection.kept)
    yield f"\n{counted(n_dropped, 'attribute') if n_dropped else 'No attributes'} winnowed\n"
    if n_dropped and selection.importances:
        yield "Estimated importance of remaining attributes:\n\n"
        for attribute, importance in selection.importances.items():
            rise = int(float((np.float32(importance) - 1) * 100) + 0.5)
            figure = str(rise) if importance >= 1.005 else "<1"
            yield f"{figure:>7}%  {schema.attributes[attribute].name}\n"
