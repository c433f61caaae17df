"""C5.0's boosting. Each trial shifts weight to the cases that the last member got wrong."""

from collections.abc import Callable
from functools import partial

import numpy as np

from c45py.arrays import Mask, Singles
from c45py.errors import counted
from c45py.learn.training import EarlyStop, Training, Trial
from c45py.learn.weights import Costs, initial_weights, total_weight
from c45py.models.classifier import Classifier
from c45py.models.ensemble import Poll, ensemble_of
from c45py.workers import Workers

LEAST_WEIGHT = np.float32(0.001)
CASES_AT_ONCE = 1 << 15  # so that the double-precision steps stay in the cache
FEWEST_MEMBERS = 3
FEWEST_CASES_TO_THIN = 4002


def boost(
    poll: Poll, n_trials: int, costs: Costs, build: Callable[[Trial], Classifier], workers: Workers
) -> Training:
    """Each member but the last is asked about the cases of the poll, which are those to learn."""
    view, labels = poll.view, poll.view.labels
    trial = Trial(0, initial_weights(view, costs))
    active = np.ones(len(labels), bool)
    easy_weight = min(1.0, costs.least_factor)  # of a case that is always right
    factors = None if costs.class_factors is None else tuple(costs.class_factors.tolist())
    combine = partial(ensemble_of, class_factors=factors, workers=workers)
    built: list[Classifier] = []
    for number in range(n_trials):
        workers.progress("Boosting", number, n_trials)
        built.append(member := build(trial))
        if number == n_trials - 1:
            break
        predictions = poll.ask(member, workers)
        if number + 1 > n_trials / 2:
            poll.votes.give_up(labels, number, n_trials, active.view(np.uint8))
        wrong = active & (predictions.labels != labels)
        right = active & ~wrong
        wrong_weight = total_weight(trial.weights, wrong)
        if wrong_weight < 0.1:
            return _stop_early(built, combine, number + 1, "made no errors on the training cases")
        if wrong_weight / np.count_nonzero(active) >= 0.49:
            return _stop_early(built, combine, number, "misclassified half of the weighted cases")
        if number and member.is_trivial:
            return _stop_early(built, combine, number, "found nothing more to test")
        weights, easing = _reweight(trial.weights, right, wrong, wrong_weight)
        easy_weight *= easing
        easy = None
        if len(labels) >= FEWEST_CASES_TO_THIN and easy_weight <= 0.2:
            easy = weights <= np.float64(easy_weight + 0.001)
        trial = Trial(number + 1, weights, easy)
    return Training(combine(built), tuple(built), boosted=True)


def _reweight(
    weights: Singles, right: Mask, wrong: Mask, wrong_weight: float
) -> tuple[Singles, float]:
    """Move the errors' total halfway to one half. Also return the factor of the right cases."""
    right_weight = total_weight(weights, right)
    shift = 0.25 * (right_weight - wrong_weight)
    scale = np.count_nonzero(right | wrong) / (right_weight + wrong_weight)
    easing = scale * ((right_weight - shift) / right_weight) if right_weight else scale
    new, rise = np.empty_like(weights), shift / np.count_nonzero(wrong)
    for start in range(0, len(weights), CASES_AT_ONCE):
        part = slice(start, start + CASES_AT_ONCE)
        old = weights[part].astype(np.float64)
        new[part] = np.where(wrong[part], scale * (old + rise), old * easing)
    np.maximum(new, LEAST_WEIGHT, out=new)
    new *= right | wrong
    return new, easing


def _stop_early(
    built: list[Classifier],
    combine: Callable[[list[Classifier]], Classifier],
    n_useful: int,
    reason: str,
) -> Training:
    stop = EarlyStop(max(1, n_useful), n_useful == len(built), n_useful < FEWEST_MEMBERS)
    if stop.abandoned:
        classifier, outcome = built[0], "only trial 0 is used"
    else:
        classifier = combine(built[:n_useful])
        outcome = f"{counted(n_useful, 'trial')} are used"
    remark = f"boosting stopped early: trial {len(built) - 1} {reason}, so {outcome}"
    return Training(classifier, tuple(built), True, stop, (remark,))
