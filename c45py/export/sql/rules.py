"""Rules as plain conditions, a line each, and their vote."""

from collections.abc import Iterator
from typing import Any

from c45py.data.schema import Schema
from c45py.export.sql.computed_columns import ComputedColumns
from c45py.export.sql.syntax import (
    LOWEST,
    NOT_APPLICABLE,
    Step,
    conjunction,
    single,
    strings,
    table_of,
    threshold,
)
from c45py.export.sql.values import input_steps, value_column
from c45py.models.conditions import Condition
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.ruleset import Ruleset

RULES_PER_BATCH = 30  # their bits fit an INTEGER
VOTE_RANGE = 10_000


def rule_steps(model: Model, computed: ComputedColumns) -> Iterator[Step]:
    tested = model.classifier.tested_attributes
    yield from input_steps(computed, [value_column(model.schema, number) for number in tested])
    rulesets: Any = members_of(model.classifier)
    yield from _voting_steps(list(rulesets), model.schema)


def _voting_steps(rulesets: list[Ruleset], schema: Schema) -> Iterator[Step]:
    """From _inputs to _decisions."""
    rules = [
        (trial, number, rule)
        for trial, ruleset in enumerate(rulesets)
        for number, rule in enumerate(ruleset.rules, 1)
    ]
    covers = sorted({rule.cover for *_, rule in rules}, reverse=True)
    narrowness = {cover: place for place, cover in enumerate(covers)}
    rows, tests = [], []
    for place, (trial, number, rule) in enumerate(rules):
        batch, bit = divmod(place, RULES_PER_BATCH)
        priority = narrowness[rule.cover] * VOTE_RANGE + rule.vote
        rows.append(f"{batch}, {1 << bit}, {trial}, {rule.label}, {rule.vote}, {priority}")
        title = f"{trial}/{number}" if len(rulesets) > 1 else number
        applies = conjunction([_condition(condition, schema) for condition in rule.conditions])
        tests.append(
            ("\n      + " if bit else f"\n    WHEN {batch} THEN\n        ")
            + f"CASE WHEN {applies} THEN {1 << bit} ELSE 0 END  -- rule {title}"
        )
    yield table_of(
        "_rules",
        "Each rule's class and vote. The narrowest rule, and then the most confident, has the"
        " highest `priority`, which ends in its vote.",
        "batch, flag, trial, label, vote, priority",
        rows or ["0, 0, 0, 0, 0, 0"],
    )
    defaults = (f"{trial}, {ruleset.default_class}" for trial, ruleset in enumerate(rulesets))
    yield table_of("_defaults", "", "trial, label", defaults)
    yield Step(
        "_matches",
        "The flags of the rules that each case satisfies, a batch of rules at a time.",
        f"""SELECT id, batch, CASE batch{"".join(tests) or " WHEN 0 THEN 0"}
    END AS flags
  FROM _inputs CROSS JOIN (SELECT DISTINCT batch FROM _rules) AS batches""",
    )
    yield Step(
        "_votes",
        "",
        f"""SELECT id, trial, label, sum(vote) AS votes, max(is_default) AS is_default,
    max(priority) % {VOTE_RANGE} / 1e3 AS share
  FROM (
    SELECT m.id, r.trial, r.label, r.vote, r.priority, 0 AS is_default
    FROM _once CROSS JOIN _matches AS m CROSS JOIN _rules AS r
    WHERE m.flags > 0 AND r.batch = m.batch AND (m.flags & r.flag) > 0
    UNION ALL SELECT id, trial, label, 0, 0, 1 FROM _inputs CROSS JOIN _defaults
  ) AS votes GROUP BY id, trial, label""",
    )
    yield Step(
        "_decisions",
        "The class with most votes. The default class wins a tie, and after it the earliest.",
        f"""SELECT id, trial, label,
    CASE WHEN votes > 0 THEN {single("share")} ELSE 5e-1 END AS confidence
  FROM (
    SELECT *, row_number() OVER (
      PARTITION BY id, trial ORDER BY votes DESC, is_default DESC, label
    ) AS place FROM _votes
  ) AS ranked WHERE place = 1""",
    )


def _condition(condition: Condition, schema: Schema) -> str:
    attribute = schema.attributes[condition.attribute]
    column = value_column(schema, condition.attribute)
    if not attribute.is_numeric:
        return f"{column} IN {strings(map(attribute.value, condition.codes))}"
    if condition.codes:
        return f"{column} = {NOT_APPLICABLE}"
    cut = threshold(condition.threshold)
    return f"{column} > {cut}" if condition.above else f"{column} BETWEEN {LOWEST} AND {cut}"
