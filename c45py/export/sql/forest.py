"""A forest: each value's bin, the sums of the leaves that a case reaches, and their blend."""

from collections.abc import Sequence

import numpy as np

from c45py.data.schema import NOT_APPLICABLE, UNKNOWN, Schema
from c45py.errors import InputError
from c45py.export.categories import bins_by_text
from c45py.export.sql.decisions import Decision, softmax
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.forest_walk import add_walk
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import (
    LOWEST,
    Step,
    aliased,
    numbered,
    real,
    summed,
    threshold,
    whole_rows,
)
from c45py.export.sql.values import keep_tested, value_column
from c45py.models.binned_trees import BinnedTrees, joined
from c45py.models.binning import Bins
from c45py.models.forest import Forest, TreeEnsemble
from c45py.models.model import Model

MOST_FIGURES = 2_000_000  # in the tables of tests and leaves
SCALE = 10**8  # makes the scores whole numbers, whose sums are the same in any order


def forest_decision(model: Model, query: Pipeline) -> Decision:
    forest, schema = model.classifier, model.schema
    assert isinstance(forest, Forest)
    n_classes = len(schema.classes)
    scored = range(n_classes == 2, n_classes)  # of two classes, only the second has scores
    _check_size(forest, len(scored))
    keep_tested(query, model)
    bins = [
        query.add(_bin(column, schema, query.dialect), name=f"bin{place}")
        for place, column in enumerate(forest.columns)
    ]
    query.compute("_bins", "The forest's tests go by the bin that each value is in.", bins)
    trees = joined([each.trees for each in forest.ensembles], [1] * len(forest.ensembles))
    add_walk(query, trees, bins, max((column.size for column in forest.columns), default=1))
    _add_leaves(query, forest, trees, scored)
    totals = _add_totals(query, len(forest.ensembles), scored)
    parts = [
        [(share, real(each.weight)) for share in _shares(query, each, own)]
        for each, own in zip(forest.ensembles, totals, strict=True)
    ]
    blend = [
        query.add(summed([f"{share} * {weight}" for share, weight in pairs]), *dict(pairs))
        for pairs in zip(*parts, strict=True)
    ]
    return Decision("", blend)


def _check_size(forest: Forest, n_scores: int) -> None:
    n_nodes = sum(len(each.trees.tests) for each in forest.ensembles)
    n_leaves = (n_nodes + forest.size) // 2
    if (size := 4 * (n_nodes - n_leaves) + (2 + n_scores) * n_leaves) > MOST_FIGURES:
        raise InputError(
            f"the forest is too large for SQL: its {forest.size:,} trees have {n_leaves:,} leaves"
            f" and need {size:,} numbers, and the limit is {MOST_FIGURES:,}; use --to python or"
            " c45py predict, or export a smaller classifier, such as -b or --max-leaves builds"
        )


def _bin(bins: Bins, schema: Schema, dialect: Dialect) -> str:
    column = value_column(schema, bins.attribute, dialect)
    if bins.edges is None:
        known, unknown = bins_by_text(bins, schema)
        return dialect.lookup(column, {text: str(n) for text, n in known.items()}, str(unknown))
    ends = [LOWEST, *map(threshold, bins.edges.tolist())]  # N/A is held as a number below all
    cases = "".join(f" WHEN {column} <= {x} THEN {n}" for n, x in enumerate(ends, NOT_APPLICABLE))
    return f"CASE WHEN {column} IS NULL THEN {UNKNOWN}{cases} ELSE {bins.size - 1} END"


def _add_leaves(query: Pipeline, forest: Forest, trees: BinnedTrees, scored: range) -> None:
    nodes = np.arange(len(trees.tests))
    ensembles = np.arange(len(forest.ensembles)).repeat(
        [len(each.trees.tests) for each in forest.ensembles]
    )
    scores = np.zeros((len(nodes), len(scored)))
    places = nodes.repeat(np.diff(trees.starts)), trees.labels * (len(scored) > 1)
    np.add.at(scores, places, trees.scores)
    rows = np.column_stack([nodes, ensembles, np.rint(scores * SCALE)])
    query.table(
        "_leaves",
        f"What each leaf adds to its ensemble's total for each class, times {SCALE:,}.",
        {"node": int, "ensemble": int, **{f"score{label}": float for label in scored}},
        whole_rows(rows[trees.tests["first_child"] == 0]),
    )


def _add_totals(query: Pipeline, n_ensembles: int, scored: range) -> list[list[str]]:
    """By ensemble, and then by the classes that have scores."""
    dialect = query.dialect
    sums = {f"score{n}": f"{dialect.double(f'sum(l.score{n})')} / {SCALE}" for n in scored}
    source = dialect.crossed(f"{query.source} AS w", "_leaves AS l")
    body = f"""SELECT w.id, l.ensemble,
    {aliased(sums, ",\n    ")}
  FROM {source} WHERE l.node = w.node GROUP BY w.id, l.ensemble"""
    query.follow(Step("_sums", "", body), ["id", "ensemble"])
    totals = [numbered(f"total{number}_", len(scored)) for number in range(n_ensembles)]
    query.group(
        "_totals",
        "The ensembles side by side. Each gives probabilities, and those are blended.",
        {
            name: f"max(CASE WHEN ensemble = {number} THEN {score} END)"
            for number, names in enumerate(totals)
            for name, score in zip(names, sums, strict=True)
        },
    )
    return totals


def _shares(query: Pipeline, ensemble: TreeEnsemble, totals: Sequence[str]) -> list[str]:
    if ensemble.biases is not None:
        padded = [query.dialect.constant(0)] * (len(ensemble.biases) - len(totals)) + [*totals]
        pairs = zip(padded, ensemble.biases, strict=True)
        return softmax(query, [query.add(f"{x} + {real(bias)}", x) for x, bias in pairs])
    shares = [query.add(f"1 - {totals[0]}", *totals), *totals] if len(totals) == 1 else totals
    return [query.add(f"CASE WHEN {x} > 0 THEN {x} ELSE 0 END", x) for x in shares]
