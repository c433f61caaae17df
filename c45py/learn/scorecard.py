"""Builds a scorecard: the search's rules, with short thresholds and whole points."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.learn.distilling import LEAST_CASES
from c45py.learn.rule_search import RuleSearch
from c45py.learn.small_models import SmallModelLearner
from c45py.learn.thresholds import rounded, values_of
from c45py.models.binning import bins_in
from c45py.models.calibration import LEAST_PROBABILITY, Calibration
from c45py.models.scorecard import LOG_ODDS_PER_POINT, PointsRule, Scorecard, shares_of
from c45py.models.value_sets import ValueSet, merged

BEAM_LUCK = 1.3  # a beam search finds more in noise than one test does
DISTILLED_RULE_COST = 0.3  # the chi-squared that a rule must gain, where labels have no noise


class ScorecardLearner(SmallModelLearner):
    n_synthetic = 2000  # a rule covers many more cases than a leaf does

    def of_size(self, size: int) -> Scorecard:
        view, real = self.view, self.real
        cost = DISTILLED_RULE_COST if self.examples.is_distilled else BEAM_LUCK * self.chance_gain()
        search = RuleSearch(self.weighted, cost, self.workers)
        search.find(size)
        by_class = np.bincount(real.labels, real.weights, real.n_classes).round(4)
        commonest = int(by_class.argmax())
        start, *terms = search.in_steps_of(LOG_ODDS_PER_POINT, commonest)
        biases = start.scores - np.log(self.class_factors)
        opening = PointsRule((), _points(biases - biases[commonest]), by_class)
        conditions = [
            [
                values_of(real.columns[column], bins_in(bins), view)
                for column, bins in term.conditions
            ]
            for term in terms
        ]
        rules = [
            PointsRule(own, _points(term.scores), by_class)
            for own, term in zip(conditions, terms, strict=True)
        ]
        card = Scorecard(opening, rules)
        for rule, own, term in zip(rules, conditions, terms, strict=True):
            for place, (column, _) in enumerate(term.conditions):
                others = rule._replace(conditions=own[:place] + own[place + 1 :])
                cases, gains_of = view.take(others.covers(view)), partial(self._gains, card, rule)
                own[place] = rounded(
                    own[place], real.columns[column], cases, gains_of, partial(_is_supported, cases)
                )
        finished = _without_repeats(self._counted(rule) for rule in rules if rule.points.any())
        finished.sort(key=lambda rule: -_influence(rule, by_class))
        spread = real.n_classes * LEAST_PROBABILITY  # too little to show beside the points
        return Scorecard(opening, finished, Calibration(spread=spread, costs=view.costs))

    def _counted(self, rule: PointsRule) -> PointsRule:
        """Without any condition that only parts synthetic cases."""
        real, covered, kept = self.real, rule.covers(self.view), merged(rule.conditions)
        for condition in kept[::-1]:
            others = [each for each in kept if each is not condition]
            if others and (rule._replace(conditions=others).covers(self.view) == covered).all():
                kept = others
        counts = np.bincount(real.labels[covered], real.weights[covered], real.n_classes)
        return PointsRule(kept, rule.points, counts.round(4))

    def _gains(self, card: Scorecard, rule: PointsRule, cases: View) -> Doubles:
        without = card.totals(cases) - np.outer(rule.covers(cases), rule.points)
        truth = np.arange(len(without)), cases.labels
        passing, failing = (shares_of(totals)[truth] for totals in (without + rule.points, without))
        return self.gains(cases, passing, failing)


def _without_repeats(rules: Iterable[PointsRule]) -> list[PointsRule]:
    """Rules that the search told apart can be one once they are rounded and counted."""
    found: dict[frozenset[ValueSet], PointsRule] = {}
    for rule in rules:
        key = frozenset(rule.conditions)
        found[key] = rule._replace(points=found[key].points + rule.points) if key in found else rule
    return [rule for rule in found.values() if rule.points.any()]


def _is_supported(cases: View, condition: ValueSet) -> bool:
    return bool(np.count_nonzero(condition.holds(cases)) >= LEAST_CASES)


def _points(scores: Doubles) -> Array:
    return np.rint(scores / LOG_ODDS_PER_POINT).astype(np.int32)


def _influence(rule: PointsRule, by_class: Doubles) -> float:
    """The spread that it gives the totals."""
    share = rule.counts.sum() / by_class.sum()
    return float(share * (1 - share) * (rule.points**2).sum())
