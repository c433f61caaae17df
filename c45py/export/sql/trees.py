"""C5.0's trees. A nested CASE finds most cases' leaves, and a walk finds the others'."""

from collections.abc import Sequence
from typing import Any

from c45py.data.schema import UNKNOWN, Schema
from c45py.export.sql.branches import Tables, TreeRows
from c45py.export.sql.decisions import Decision, cheapest, first_highest
from c45py.export.sql.nested_case import nested_case
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import Step, aliased, numbered
from c45py.export.sql.values import keep_tested, value_column
from c45py.export.sql.walk import Walk
from c45py.io.fields import Field
from c45py.models.ensemble import members_of
from c45py.models.model import Model

MOST_NODES_IN_CASES = 3000


def tree_decision(model: Model, query: Pipeline) -> Decision:
    trees: Any = members_of(model.classifier)
    schema, tested = model.schema, model.classifier.tested_attributes
    inputs = [_as_number(query, schema, number) for number in tested]
    keep_tested(query, model, *inputs)
    tables = Tables(schema, tested, any(tree.soft_bounds is not None for tree in trees))
    trials = [TreeRows(tree, tables) for tree in trees]
    _add_stops(query, trials, schema, inputs)
    if tested:
        Walk(query, tables, inputs, trees[0].cut_off).add_steps()
    scores, estimates = _add_scores(query, tables, is_whole=not tested)
    costs = trees[0].costs
    label, vote = first_highest(query, scores) if costs is None else cheapest(query, scores, costs)
    return Decision(label, estimates, query.add(query.dialect.single(vote), vote))


def _as_number(query: Pipeline, schema: Schema, number: int) -> str:
    """A discrete attribute's numbers are its codes."""
    attribute, dialect = schema.attributes[number], query.dialect
    column = value_column(schema, number, dialect)
    if attribute.is_numeric:
        return column
    meanings = Field(number, attribute, False, 0).meanings.items()
    codes = {value: str(code) for value, code in meanings if code != UNKNOWN}
    return query.add(dialect.double(dialect.lookup(column, codes)), column, name=f"code{number}")


def _add_stops(
    query: Pipeline, trials: Sequence[TreeRows], schema: Schema, inputs: Sequence[str]
) -> None:
    most_nodes, source = MOST_NODES_IN_CASES // len(trials), query.source
    cases = [nested_case(trial, schema, query.dialect, most_nodes) for trial in trials]
    trial, lines = "0 AS trial", cases[0]
    if len(trials) > 1:
        query.table("_numbers", "", {"trial": int}, numbered("", len(trials)))
        trial, lines, source = "trial", ["CASE trial"], f"{source} CROSS JOIN _numbers"
        for number, (first, *rest) in enumerate(cases):
            lines += [f"WHEN {number} THEN {first}", *rest]
        lines.append("END")
    columns = "\n    ".join([", ".join(["id", trial, *inputs]) + ",", *lines, "AS node"])
    remark = (
        "The tree. A positive number is a row of _leaves. A negative one is a test where the case"
        " has an unknown value, or one near a soft threshold, and from which _walk takes it on."
    )
    body = query.dialect.fenced(columns, source)
    query.follow(Step("_stops", remark, body, is_stored=False), ["id", "trial"])


def _add_scores(query: Pipeline, tables: Tables, is_whole: bool) -> tuple[list[str], list[str]]:
    """By class: the scores that choose the class, and the estimates."""
    single, n_classes = query.dialect.single, len(tables.schema.classes)
    scores, estimates = numbered("weight", n_classes), numbered("estimate", n_classes)
    query.table(
        "_leaves",
        "The training weight of each class, which chooses among them, and its estimated share.",
        {"node": int, **dict.fromkeys(["total", *scores, *estimates], float)},
        [f"{number}, {figures}" for figures, number in tables.leaves.items()],
    )
    fraction, cut_off = ("1e0", "0") if is_whole else ("w.fraction", "w.cut_off")
    parts = {name: single(f"{single(f'{fraction} * l.{name}')} / l.total") for name in scores}
    parts |= {name: f"{fraction} * {single(f'l.{name}')}" for name in estimates}
    sums = {name: f"coalesce(sum(CASE WHEN counts THEN {name} END), sum({name}))" for name in parts}
    body = f"""SELECT id, trial,
    {aliased(sums, ",\n    ")}
  FROM (
    SELECT w.id, w.trial, {fraction} >= {cut_off} AS counts,
      {aliased(parts, ",\n      ")}
    FROM {query.dialect.crossed(f"{query.source} AS w", "_leaves AS l")} WHERE l.node = w.node
  ) AS parts GROUP BY id, trial"""
    query.follow(Step("_scores", "", body), ["id", "trial"], list(sums))
    return scores, estimates
