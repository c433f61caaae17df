"""The scalar measures of a classifier's answers, beside those of a constant answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles, Singles
from c45py.data.dataset import View
from c45py.errors import InputError, did_you_mean, first_few, quoted
from c45py.evaluate.alike_cases import kinds_of
from c45py.evaluate.answers import Answers
from c45py.evaluate.class_measures import ClassMeasures
from c45py.evaluate.intervals import Statistic
from c45py.evaluate.measure_names import LEAST_LIKELIHOOD, MEASURES
from c45py.evaluate.ranking import Ranking
from c45py.models.summary import are_near_even, rare_class
from c45py.workers import Workers

type Values = dict[str, float | None]  # by the names of MEASURES; None if undefined


class Positive(NamedTuple):
    label: int  # the class that is looked for
    is_averaged: bool  # whether precision and the like are instead means over the classes present
    is_arbitrary: bool = False  # nobody chose it, and neither of two classes is clearly rarer


class Measured(NamedTuple):
    positive: Positive
    values: Values
    baseline_class: int  # the best single answer for these cases
    baseline: Values  # of always giving that class, with the classes' shares as probabilities


def class_named(name: str | None, classes: Sequence[str]) -> int | None:
    if name is not None and name not in classes:
        raise InputError(
            f"there is no class {quoted(name)} to be the positive one"
            f"{did_you_mean(name, classes)}; the classes are {first_few(classes)}"
        )
    return None if name is None else classes.index(name)


def choose_positive(counts: Array, chosen: int | None = None, rare: int | None = None) -> Positive:
    """By default the class that was `rare` in training, however these cases are made up.

    Failing that it is the rarest here, or the last of the rarest. Of many, it must have cases.
    """
    if (label := rare if chosen is None else chosen) is not None:
        return Positive(label, False)
    labels = np.flatnonzero((counts > 0) | (len(counts) == 2))[::-1]
    is_arbitrary = len(counts) == 2 and are_near_even(counts)
    return Positive(int(labels[counts[labels].argmin()]), len(counts) > 2, is_arbitrary)


def positive_for(training: View, held_out: View, chosen: int | None = None) -> Positive:
    counts = np.bincount(held_out.labels, minlength=len(held_out.schema.classes))
    return choose_positive(counts, chosen, rare_class(training))


class Measuring:
    """The work that the values, the intervals and the tables share."""

    def __init__(
        self, answers: Answers, positive: Positive | None = None, workers: Workers | None = None
    ) -> None:
        workers, counts = workers or Workers().alone(), answers.class_counts
        self.answers = answers
        self.positive = positive = positive or choose_positive(counts)
        counted = counts > 0 if positive.is_averaged else np.arange(len(counts)) == positive.label
        weights = counted / counted.sum()
        likelihoods, squares, self.scores, self.confidences = np.empty((4, len(answers.truth)))
        for rows, table in answers.blocks(workers):
            starts, cells = np.arange(0, table.size, len(counts)), table.ravel()
            likelihoods[rows] = cells.take(starts + answers.truth[rows])
            self.confidences[rows] = cells.take(starts + answers.predicted[rows])
            self.scores[rows] = table[:, positive.label]
            squares[rows] = np.einsum("ij,ij->i", table, table)
        self.classes = ClassMeasures(answers)
        found = self.classes.statistics(weights, positive.is_averaged)
        kinds = kinds_of(answers, squares + likelihoods, workers)
        found |= Ranking(answers, likelihoods, weights, kinds, workers).statistics()
        found["brier"] = _mean(np.maximum(squares - 2 * likelihoods + 1, 0), 1)
        found["log_loss"] = _mean(_surprise(likelihoods), 3)
        self.statistics = {name: found[name] for name in MEASURES}
        values = {name: each and each.value for name, each in self.statistics.items()}
        self.measured = Measured(
            positive, values, *_baseline(counts, answers.costs, weights, values)
        )


def measure(
    answers: Answers, positive: Positive | None = None, workers: Workers | None = None
) -> Measured:
    return Measuring(answers, positive, workers).measured


def mean_of(runs: Sequence[Measured]) -> Measured:
    """Of runs with one positive class. A measure that any of them lacks is undefined."""

    def means(rows: list[Values]) -> Values:
        columns = {name: [row[name] for row in rows] for name in MEASURES}
        return {n: None if None in c else float(np.array(c).mean()) for n, c in columns.items()}

    guess = int(np.bincount([run.baseline_class for run in runs]).argmax())
    values, baselines = [run.values for run in runs], [run.baseline for run in runs]
    return Measured(runs[0].positive, means(values), guess, means(baselines))


def best_single_class(counts: Array, costs: Singles | None) -> tuple[int, float | None]:
    """The commonest or, under costs, the cheapest, with its mean cost."""
    if costs is None:
        return int(counts.argmax()), None
    totals = np.einsum("ij,j->i", costs, counts)  # with no copy of the costs in double precision
    return int(totals.argmin()), float(totals.min() / counts.sum())


def _mean(losses: Doubles, bad_loss: float) -> Statistic:
    count = len(losses)
    return Statistic(float(losses.mean()), lambda: losses / count, count, unseen=bad_loss / count)


def _surprise(likelihoods: Doubles) -> Doubles:
    return 0 - np.log(np.maximum(likelihoods, LEAST_LIKELIHOOD))


def _baseline(
    counts: Array, costs: Singles | None, weights: Doubles, values: Values
) -> tuple[int, Values]:
    guess, cost = best_single_class(counts, costs)
    shares = counts / counts.sum()
    share, weight, n_present = shares[guess], weights[guess], np.count_nonzero(counts)
    ranks, is_varied = values["auc"] is not None, n_present > 1
    has_cases = bool(weights @ counts)
    baseline = {
        "error_rate": 1 - share,
        "mean_cost": cost,
        "balanced_accuracy": (share > 0) / n_present if is_varied else None,
        "precision": weight * share if weight else None,
        "recall": weight if has_cases else None,
        "f1": weight * 2 * share / (1 + share) if has_cases or weight else None,
        "mcc": 0 if is_varied else None,
        "kappa": 0 if share < 1 else None,
        "auc": 0.5 if ranks else None,
        "average_precision": weights @ shares if ranks else None,
        "brier": 1 - shares @ shares,
        "log_loss": shares @ _surprise(shares),
    }
    return guess, {name: None if each is None else float(each) for name, each in baseline.items()}
