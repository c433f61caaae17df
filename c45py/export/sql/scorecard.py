"""A scorecard as a sum of its printed points for each class."""

from itertools import batched

from c45py.data.schema import Schema
from c45py.export.sql.conditions import all_pass
from c45py.export.sql.decisions import Decision, softmax
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import commented
from c45py.export.sql.values import keep_tested, readable_column, tested_columns
from c45py.models.model import Model
from c45py.models.scorecard import LOG_ODDS_PER_POINT, POINTS_PER_DOUBLING, Scorecard

RULES_PER_GROUP = 50  # a chain of additions counts as nesting, which databases limit
REMARK = (
    f"The scorecard: each class's total. Every {POINTS_PER_DOUBLING} points double its odds."
    " An unknown value is NULL."
)


def scorecard_decision(model: Model, query: Pipeline) -> Decision:
    card, schema, dialect = model.classifier, model.schema, query.dialect
    assert isinstance(card, Scorecard)
    keep_tested(query, model)
    totals = [
        query.add(
            _total(card, label, schema, dialect),
            *tested_columns(model, dialect),
            name=readable_column(name, f"points{label}", dialect),
        )
        for label, name in enumerate(schema.classes)
    ]
    query.compute("_points", REMARK, totals)
    per_point = dialect.constant(LOG_ODDS_PER_POINT)
    return Decision("", softmax(query, [query.add(f"{x} * {per_point}", x) for x in totals]))


def _total(card: Scorecard, label: int, schema: Schema, dialect: Dialect) -> str:
    terms = [
        commented(
            f"CASE WHEN {all_pass(rule.conditions, schema, dialect)} THEN {points} ELSE 0 END",
            f"rule {number}",
        )
        for number, rule in enumerate(card.rules, 1)
        if (points := rule.points[label])
    ]
    if len(terms) > RULES_PER_GROUP:
        groups = batched(terms, RULES_PER_GROUP, strict=False)
        terms = [f"({'\n      + '.join(group)}\n    )" for group in groups]
    return "\n    + ".join([commented(str(card.start.points[label]), "start"), *terms]) + "\n   "
