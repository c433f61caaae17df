"""Rules as plain conditions, a line each, and their vote."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from c45py.data.schema import Schema
from c45py.export.runtime.rules import MOST_WEIGHT
from c45py.export.sql.conditions import all_hold
from c45py.export.sql.decisions import Decision, first_highest, softmax
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import Step, aliased, choice, commented, numbered, real
from c45py.export.sql.values import keep_tested
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.ruleset import Rule, Ruleset

RULES_PER_BATCH = 30  # their bits fit an INTEGER
VOTE_RANGE = 10_000
RULE_COLUMNS = dict.fromkeys(["batch", "flag", "trial", "label", "vote", "priority"], int)


def ruleset_decision(model: Model, query: Pipeline) -> Decision:
    rulesets: Any = members_of(model.classifier)
    keep_tested(query, model)
    _match(query, rulesets, model.schema)
    votes, weights, priorities = _total(query, len(model.schema.classes))
    default = choice("trial", [str(ruleset.default_class) for ruleset in rulesets])
    label, most = first_highest(query, votes, default)
    share = f"{choice(label, priorities)} % {VOTE_RANGE} / {query.dialect.constant(1000)}"
    vote = f"CASE WHEN {most} > 0 THEN {query.dialect.single(share)} ELSE 5e-1 END"
    biases = np.log([ruleset.base_odds for ruleset in rulesets]).T.tolist()
    log_odds = [
        query.add(f"{choice('trial', list(map(real, by_trial)))} + {_bounded(weight)}", weight)
        for by_trial, weight in zip(biases, weights, strict=True)
    ]
    return Decision(label, softmax(query, log_odds), query.add(vote, label, most, *priorities))


def _bounded(weight: str) -> str:
    bound = f"sign({weight}) * {MOST_WEIGHT}"
    return f"CASE WHEN abs({weight}) < {MOST_WEIGHT} THEN {weight} ELSE {bound} END"


def _match(query: Pipeline, rulesets: Sequence[Ruleset], schema: Schema) -> None:
    # An empty rule in each trial gives a row to a case that satisfies no other.
    rules = [
        (trial, number, rule)
        for trial, ruleset in enumerate(rulesets)
        for number, rule in enumerate(
            [Rule((), ruleset.default_class, np.inf, 0, 0, 0), *ruleset.rules]
        )
    ]
    covers = sorted({rule.cover for *_, rule in rules}, reverse=True)
    narrowness = {cover: place for place, cover in enumerate(covers)}
    rows, tests = [], []
    for place, (trial, number, rule) in enumerate(rules):
        batch, bit = divmod(place, RULES_PER_BATCH)
        priority = narrowness[rule.cover] * VOTE_RANGE + rule.vote
        figures = batch, 1 << bit, trial, rule.label, rule.vote, priority, real(rule.weight)
        rows.append(", ".join(map(str, figures)))
        title = f"rule {f'{trial}/' * (len(rulesets) > 1)}{number}" if number else "default"
        applies = all_hold(rule.conditions, schema, query.dialect)
        test = f"CASE WHEN {applies} THEN {1 << bit} ELSE 0 END" if number else str(1 << bit)
        tests.append(
            ("\n      + " if bit else f"\n    WHEN {batch} THEN\n        ")
            + commented(test, f"{title}: {schema.classes[rule.label]}")
        )
    query.table(
        "_rules",
        "Each rule's class, its vote, and the weight that it adds to its class's log-odds. The"
        " narrowest rule, and then the most confident, has the highest `priority`, which ends in"
        " its vote.",
        {**RULE_COLUMNS, "weight": float},
        rows,
    )
    query.table("_batches", "", {"batch": int}, numbered("", batch + 1))
    matches = Step(
        "_matches",
        "The flags of the rules that each case satisfies, a batch of rules at a time.",
        query.dialect.fenced(
            f"id, batch, CASE batch{''.join(tests)}\n    END AS flags",
            f"{query.source} CROSS JOIN _batches",
        ),
    )
    query.follow(matches, ["id", "batch"])


def _total(query: Pipeline, n_classes: int) -> list[list[str]]:
    """By class: the votes, the weights and the highest priority."""
    totals = {"vote": "sum", "weight": "sum", "priority": "max"}
    columns = {
        name: f"{function}(CASE WHEN r.label = {label} THEN r.{figure} ELSE 0 END)"
        for figure, function in totals.items()
        for label, name in enumerate(numbered(figure, n_classes))
    }
    body = f"""SELECT m.id, r.trial,
    {aliased(columns, ",\n    ")}
  FROM {query.dialect.crossed(f"{query.source} AS m", "_rules AS r")}
  WHERE m.flags > 0 AND r.batch = m.batch AND (m.flags & r.flag) > 0
  GROUP BY m.id, r.trial"""
    query.follow(Step("_votes", "", body), ["id", "trial"], list(columns))
    return [numbered(figure, n_classes) for figure in totals]
