"""What a model's probabilities need, beyond the classifier that C5.0's format can hold."""

__lazy_modules__ = ["c45py.models.ruleset"]

from typing import Any, cast

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.costs import class_factors, costs_of_missing
from c45py.models.calibration import ByClass, usual_spread
from c45py.models.classifier import Classifier, recalibrated
from c45py.models.ensemble import Ensemble, ensemble_of, members_of
from c45py.models.files.checks import figures
from c45py.models.files.schema_record import Record
from c45py.models.model import Model
from c45py.models.ruleset import Ruleset
from c45py.workers import Workers

MOST_LOG_ODDS = 100
LEAST_FACTOR, GREATEST_FACTOR = 1e-100, 1e100


def calibration_record(model: Model) -> Record:
    calibration = model.classifier.calibration
    balance = calibration.costs if model.costs is None else None
    return {
        "power": calibration.power,
        "class_factors": calibration.class_factors,
        "spread": calibration.spread,
        "balance": None if balance is None else balance.max(axis=0).tolist(),
        "decides": calibration.decides,
        "members": list(map(_member_record, members_of(model.classifier))),
    }


def _member_record(member: Any) -> Record:
    calibration = member.calibration
    record = {"shrinkage": calibration.shrinkage, "count_factors": calibration.count_factors}
    if member.kind == "rules":
        record |= {"biases": member.biases, "weights": [rule.weight for rule in member.rules]}
    return record


def deciding_costs(record: Record | None, costs: Singles | None, n_classes: int) -> Singles | None:
    """The user's, or those that --balance made."""
    if record and record["balance"]:
        return costs_of_missing(figures(record["balance"], n_classes))
    return costs


def read_calibrated(
    record: Record, members: list[Classifier], costs: Singles | None, n_classes: int
) -> Classifier:
    def factors(values: Any) -> ByClass | None:
        if values is None:
            return None
        return tuple(figures(values, n_classes, least=LEAST_FACTOR, most=GREATEST_FACTOR).tolist())

    def log_odds(values: Any, count: int) -> list[float]:
        found: list[float] = figures(
            values, count, least=-MOST_LOG_ODDS, most=MOST_LOG_ODDS
        ).tolist()
        return found

    def read_member(member: Classifier, own: Record) -> Classifier:
        if member.kind == "rules":
            weights = log_odds(own["weights"], member.size)
            member = _weighted(cast("Ruleset", member), weights, log_odds(own["biases"], n_classes))
        shrinkage = float(figures(own["shrinkage"], least=LEAST_FACTOR))
        return recalibrated(
            member, shrinkage=shrinkage, count_factors=factors(own["count_factors"])
        )

    members = [read_member(*pair) for pair in zip(members, record["members"], strict=True)]
    return recalibrated(
        members[0] if len(members) == 1 else Ensemble(tuple(members)),
        power=float(figures(record["power"], least=LEAST_FACTOR, most=1000)),
        class_factors=factors(record["class_factors"]),
        spread=float(figures(record["spread"], least=LEAST_FACTOR, most=1)),
        costs=costs,
        decides=bool(record["decides"]) and costs is not None,
    )


def derive_calibrated(members: list[Any], costs: Singles | None, n_classes: int) -> Classifier:
    """For a file that has only counts, as C5.0's and those of format 1 do. It keeps its vote."""
    totals = _class_totals(members[0], n_classes)
    members = [_weighted_by_counts(m, n_classes) if m.kind == "rules" else m for m in members]
    classifier: Classifier = members[0]
    if len(members) > 1:
        is_weighted = costs is not None and members[0].kind in ("tree", "rules")
        factors = class_factors(costs, totals) if costs is not None and is_weighted else None
        by_class = None if factors is None else tuple(factors.tolist())
        classifier = ensemble_of(members, by_class, Workers().alone())
    return recalibrated(classifier, spread=usual_spread(totals.sum(), n_classes), costs=costs)


def _class_totals(member: Any, n_classes: int) -> Array:
    match member.kind:
        case "tree":
            totals = member.counts[0]
        case "rules":  # roughly, since rules overlap
            totals = _rule_priors(member, n_classes) * sum(rule.cover for rule in member.rules)
        case "naive-bayes":
            totals = member.class_weights
        case _:
            totals = member.masses[member.nodes["n_children"] == 0].sum(axis=0)
    return np.array(totals + 1 / n_classes, float)


def _rule_priors(ruleset: Ruleset, n_classes: int) -> Array:
    """A rule's lift gives its class's share. What is left goes mostly to the default class."""
    priors = np.zeros(n_classes)
    for rule in ruleset.rules:
        if rule.lift > 0:
            priors[rule.label] = min((rule.correct + 1) / (rule.cover + 2) / rule.lift, 1)
    claims = (priors == 0) * 1.0
    claims[ruleset.default_class] *= n_classes
    priors += claims / max(claims.sum(), 1) * max(1 - priors.sum(), 0) + 1e-6
    return priors / priors.sum()


def _weighted_by_counts(ruleset: Ruleset, n_classes: int) -> Ruleset:
    """Each rule, were it the only one to apply, gives its class its share of the rule's cases."""
    priors = _rule_priors(ruleset, n_classes)
    weights = []
    for rule in ruleset.rules:
        prior = priors[rule.label]
        right, wrong = rule.correct + 2 * prior, max(rule.cover - rule.correct, 0) + 2 * (1 - prior)
        weights.append(float(np.log(right / wrong * (1 - prior) / prior)) if prior < 1 else 0.0)
    return _weighted(ruleset, weights, np.log(priors).tolist())


def _weighted(ruleset: Ruleset, weights: list[float], biases: list[float]) -> Ruleset:
    pairs = zip(ruleset.rules, weights, strict=True)
    rules = tuple(rule._replace(weight=weight) for rule, weight in pairs)
    return ruleset._replace(rules=rules, biases=tuple(biases))
