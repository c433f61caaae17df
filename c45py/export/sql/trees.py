"""Walks trees with a recursive query, so that neither depth nor size meets a limit on nesting."""

from collections.abc import Iterator
from typing import Any

from c45py.arrays import Singles
from c45py.data.schema import UNKNOWN, Schema
from c45py.export.sql import branches
from c45py.export.sql.branches import NOTHING, SHARE, THE_REST, THE_SHARE, Forest
from c45py.export.sql.computed_columns import ComputedColumns
from c45py.export.sql.syntax import LOWEST, Step, double, lookup, single, table_of
from c45py.export.sql.values import input_steps, value_column
from c45py.io.fields import Field
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.tree import Tree


def tree_steps(model: Model, computed: ComputedColumns) -> Iterator[Step]:
    columns = _add_tested(computed, model.schema, model.classifier.tested_attributes)
    yield from input_steps(computed, list(columns.values()))
    trees: Any = members_of(model.classifier)
    yield from _walking_steps(list(trees), model.schema, columns)


def _add_tested(computed: ComputedColumns, schema: Schema, tested: list[int]) -> dict[int, str]:
    """A column of numbers for each attribute. Those of a discrete one are its codes."""
    columns = {}
    for number in tested:
        attribute, column = schema.attributes[number], value_column(schema, number)
        if not attribute.is_numeric:
            meanings = Field(number, attribute, False, 0).meanings.items()
            codes = {value: str(code) for value, code in meanings if code != UNKNOWN}
            column = computed.add(lookup(column, codes), column, name=f"code{number}")
        columns[number] = column
    return columns


def _walking_steps(trees: list[Tree], schema: Schema, columns: dict[int, str]) -> Iterator[Step]:
    """From _inputs to _decisions."""
    forest = Forest(trees, schema)
    yield table_of("_roots", "Where each tree starts.", "trial, node, attribute", forest.roots)
    yield table_of(
        "_branches",
        "A value above `low` and at most `high` goes from `node` to `child`, which tests"
        f" `attribute` ({NOTHING} at a leaf). An unknown value goes down every branch, by"
        " `weight` / `total`.",
        branches.BRANCH_COLUMNS,
        forest.branches or [f"0, 0, 0, 0, {NOTHING}, 0, 1"],
    )
    if forest.ramps:
        yield table_of(
            "_ramps",
            f"Near a soft threshold, a branch leads to a ramp (attribute {SHARE}). That works out"
            f" the share for the branch of weight {THE_SHARE}; weight {THE_REST} takes the rest.",
            branches.RAMP_COLUMNS,
            forest.ramps,
        )
    yield table_of(
        "_leaves",
        "The training weight of each class where a case can stop.",
        branches.CLASS_COLUMNS,
        forest.classes,
    )
    walker = _Walker(schema, columns, bool(forest.ramps))
    cut_off = trees[0].cut_off if walker.numeric else 0
    yield Step("_starts", "", "SELECT id, trial, node, attribute FROM _inputs CROSS JOIN _roots")
    yield from walker.steps("", cut_off)
    ends = "_ends"
    if cut_off:
        yield Step(
            "_starts_again",
            "Where every fraction was too small, none is.",
            "SELECT s.* FROM _once CROSS JOIN _starts AS s"
            "\n  LEFT JOIN _ends AS e ON e.id = s.id AND e.trial = s.trial WHERE e.id IS NULL",
        )
        yield from walker.steps("_again", 0)
        ends = "(SELECT * FROM _ends UNION ALL SELECT * FROM _ends_again)"
    score = single(f"{single('e.fraction * l.weight')} / l.total")
    yield Step(
        "_scores",
        "",
        f"""SELECT id, trial, label, sum(score) AS score FROM (
    SELECT e.id, e.trial, l.label, {score} AS score
    FROM _once CROSS JOIN {ends} AS e CROSS JOIN _leaves AS l WHERE l.node = e.node
    UNION ALL SELECT id, trial, 0, 0 FROM _starts
  ) AS parts GROUP BY id, trial, label""",
    )
    yield from _decisions(trees[0].costs)


class _Walker:
    def __init__(self, schema: Schema, columns: dict[int, str], has_ramps: bool) -> None:
        self.columns, self.has_ramps = columns, has_ramps
        self.numeric = [str(n) for n in columns if schema.attributes[n].is_numeric]

    def _value(self, attribute: str, otherwise: str = "") -> str:
        choices = "".join(f"\n      WHEN {n} THEN i.{name}" for n, name in self.columns.items())
        return f"CAST(CASE {attribute} WHEN {NOTHING} THEN NULL{choices}{otherwise} END AS DOUBLE)"

    def steps(self, suffix: str, cut_off: float) -> Iterator[Step]:
        divided = single(f"{single('w.fraction * b.weight')} / b.total")
        fraction, on_ramp, ramps = f"CASE WHEN w.value IS NULL THEN {divided}", "", ""
        if self.has_ramps:
            rest = single(f"w.fraction * {single('1 - w.value')}")
            fraction += f"\n      WHEN b.weight = {THE_SHARE} THEN {single('w.fraction * w.value')}"
            fraction += f"\n      WHEN b.weight = {THE_REST} THEN {rest}"
            distance = single(f"{single('w.value')} - r.start")
            on_ramp = f"\n      ELSE {single(f'r.top - 5e-1 * {distance} / r.width')}"
            ramps = " LEFT JOIN _ramps AS r ON r.node = b.child"
        least = "0"
        if cut_off:
            at_threshold = f"w.attribute IN ({', '.join([*self.numeric, str(SHARE)])})"
            least = (
                f"CASE WHEN {at_threshold} AND w.value > {LOWEST} THEN {double(cut_off)} ELSE 0 END"
            )
        yield Step(
            f"_walk{suffix}",
            "Each node that a fraction of a case reaches. A fraction below `cut_off` is dropped."
            " Multiplying by 536870913 and subtracting rounds to single precision, as c45py does."
            * (not suffix),
            f"""SELECT s.id, s.trial, s.node, s.attribute, 1e0, 0e0,
    {self._value("s.attribute")}
  FROM _once CROSS JOIN _starts{suffix} AS s CROSS JOIN _inputs AS i WHERE i.id = s.id
  UNION ALL
  SELECT w.id, w.trial, b.child, b.attribute,
    {fraction}
      ELSE w.fraction END,
    {least},
    {self._value("b.attribute", on_ramp)}
  FROM _walk{suffix} AS w CROSS JOIN _branches AS b{ramps} CROSS JOIN _inputs AS i
  WHERE b.node = w.node AND i.id = w.id AND w.fraction >= w.cut_off
    AND coalesce(w.value > b.low AND w.value <= b.high, b.weight > 0)""",
            "id, trial, node, attribute, fraction, cut_off, value",
            is_recursive=True,
        )
        yield Step(
            f"_ends{suffix}",
            "",
            f"SELECT id, trial, node, fraction FROM _walk{suffix}"
            f" WHERE attribute = {NOTHING} AND fraction >= cut_off",
        )


def _decisions(costs: Singles | None) -> Iterator[Step]:
    source, order, confidence = "_scores", "score DESC", "score"
    if costs is not None:
        rows = (
            f"{label}, {truth}, {double(cost)}"
            for label, row in enumerate(costs.tolist())
            for truth, cost in enumerate(row)
        )
        yield table_of("_costs", "", "label, truth, cost", rows)
        yield Step(
            "_risks",
            "The expected cost of predicting each class.",
            """SELECT s.id, s.trial, c.label, sum(s.score * c.cost) AS risk
  FROM _once CROSS JOIN _scores AS s CROSS JOIN _costs AS c WHERE c.truth = s.label
  GROUP BY s.id, s.trial, c.label""",
        )
        source, order = "_risks", "risk"
        confidence = "coalesce(1 - risk / nullif(sum(risk) OVER (PARTITION BY id, trial), 0), 1)"
    yield Step(
        "_decisions",
        "Each tree's class. The earliest wins a tie.",
        f"""SELECT id, trial, label, {single("share")} AS confidence FROM (
    SELECT id, trial, label, {confidence} AS share,
      row_number() OVER (PARTITION BY id, trial ORDER BY {order}, label) AS place
    FROM {source}
  ) AS ranked WHERE place = 1""",
    )
