"""The short cuts of inner cross-validation give what building every tree afresh gives."""

import random
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.synthetic import write_application

from c45py.data.splits import stratified_folds
from c45py.learn.learner import prepared
from c45py.learn.parameters import C50Parameters
from c45py.select import subset_trees
from c45py.select.subset_scoring import SharedTreeScorer, SubsetScorer, scorer_for
from c45py.workers import Stopped, Workers

OPTIONS = [
    {},
    {"subsets": True},
    {"min_cases": 1, "confidence": 90},
    {"global_pruning": False, "min_cases": 5},
    {"confidence": 5, "rules": True, "trials": 3},
]


def scorers(parameters, workers, repeats=1, folds=3):
    view = prepared(load().data.view(), parameters)
    arguments = view, parameters, stratified_folds(view.labels, folds, 0, repeats), workers
    quick = scorer_for(*arguments)
    assert isinstance(quick, SharedTreeScorer)
    return quick, SubsetScorer(*arguments)


def check_a_walk(quick, plain, seed, steps=3):
    """Each step scores a subset's neighbours, which share much with those of the step before."""
    rng, positions = random.Random(seed), range(len(quick.view.attributes))
    subset = frozenset(rng.sample(positions, len(positions) // 2))
    for _ in range(steps):
        changes = [frozenset(), *(frozenset([position]) for position in positions)]
        assert quick.losses(subset, changes) == plain.losses(subset, changes)
        subset ^= frozenset(rng.sample(positions, min(2, len(positions))))


def write_noisy(seed, cases, unknown, n_classes=2):
    """Weak signs among many values, so that pruning often raises a branch and regrows it."""
    rng = np.random.default_rng(seed)
    sizes = [2, 3, 12, 15, 0, 0, 0]
    cells = rng.random((cases, len(sizes)))
    labels = ((cells[:, ::2].mean(axis=1) + 0.3 * rng.normal(size=cases)) * n_classes) % n_classes
    columns = [
        (column * size).astype(int) if size else (column**3).round(1 + place % 3)
        for place, (column, size) in enumerate(zip(cells.T, sizes, strict=True))
    ]
    texts = np.column_stack([column.astype(str) for column in columns])
    texts[rng.random(texts.shape) < unknown] = "?"
    kinds = [", ".join(map(str, range(size))) or "continuous" for size in sizes]
    write(
        names=", ".join(map(str, range(n_classes)))
        + ".\n"
        + "".join(f"x{place}: {kind}.\n" for place, kind in enumerate(kinds)),
        data="".join(f"{','.join(row)},{int(y)}\n" for row, y in zip(texts, labels, strict=True)),
    )


@pytest.mark.parametrize("seed", range(40))
def test_awkward_applications(seed, workers):
    features = {"unknown": [0, 0.1, 0.4][seed % 3], "weights": seed % 4 == 1}
    write_application(Path("t"), seed, cases=400, costs=seed % 4 == 2, **features)
    parameters = C50Parameters(**OPTIONS[seed % 5], balance=seed % 8 == 3)
    check_a_walk(*scorers(parameters, workers, repeats=1 + seed % 2 * 4), seed, steps=2)


@pytest.mark.parametrize("seed", range(5))
def test_not_applicable(seed, workers):
    write_application(Path("t"), seed, cases=400, unknown=0, not_applicable=0.2)
    check_a_walk(*scorers(C50Parameters(**OPTIONS[seed]), workers), seed)


@pytest.mark.parametrize("unknown", [0, 0.03, 0.6])
@pytest.mark.parametrize("seed", range(5))
def test_large_noisy_trees(seed, unknown, workers):
    write_noisy(seed, 6000, unknown, n_classes=2 + seed % 2)
    check_a_walk(*scorers(C50Parameters(**OPTIONS[seed]), workers), seed, steps=2)


@pytest.mark.parametrize("most_bytes", [0, 1 << 24])
def test_with_little_memory_and_many_threads(monkeypatch, most_bytes):
    for name in ("BYTES_PER_CASE", "STORED_PER_CASE", "RESTING_BYTES"):
        monkeypatch.setattr(subset_trees, name, 0)
    monkeypatch.setattr(subset_trees, "LEAST_BYTES", most_bytes)
    write_noisy(7, 3000, 0.1)
    with Workers(7) as workers:
        check_a_walk(*scorers(C50Parameters(), workers), 7)


def test_a_climb_gives_up_only_on_what_cannot_win(workers):
    rng = random.Random(0)
    rows = [[rng.randrange(2) for _ in range(5)] for _ in range(400)]
    write(
        names="0, 1.\n" + "".join(f"x{n}: 0, 1.\n" for n in range(5)),
        data="".join(f"{str(row)[1:-1]},{row[0] & (sum(row[1:3]) > 0)}\n" for row in rows),
    )
    quick, plain = scorers(C50Parameters(), workers, folds=10)
    subset, changes = frozenset([0, 1]), [frozenset([position]) for position in range(5)]
    own = quick.climbing_scores(subset, [frozenset()])[0]
    found, exact = quick.climbing_scores(subset, changes), plain.scores(subset, changes)
    assert (exact > own).any()
    assert (found != exact).any()
    assert np.where(exact >= own, found == exact, found < own).all()


@pytest.mark.parametrize(
    "options",
    [
        "wrapper",
        "wrapper --direction backward -s",
        "wrapper --search greedy --balance",
        "mrmr",
        "mrmr --keep 3 -m 4",
        "mrmr --direction backward --learner forest",
    ],
)
def test_reports_are_those_of_refitting(c45py, monkeypatch, options):
    write_application(Path("t"), 12, cases=200, unknown=0.1)
    quick = c45py("select -f t --json --method", options).json
    monkeypatch.setattr("c45py.select.subset_scoring.can_share_trees", lambda view: False)
    assert c45py("select -f t --json --threads 1 --method", options).json == quick
    assert quick["path"]


def test_a_stop_leaves_nothing_unfinished_behind(monkeypatch):
    write_noisy(1, 500, 0.1)
    with Workers(1) as workers:
        quick, plain = scorers(C50Parameters(), workers)
        with monkeypatch.context() as patch:
            policy = subset_trees.growth_policy
            patch.setattr(subset_trees, "growth_policy", lambda *a: workers.cancel() or policy(*a))
            with pytest.raises(Stopped):
                quick.losses(frozenset(range(7)), [frozenset()])
        check_a_walk(quick, plain, 1)
