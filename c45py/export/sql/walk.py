"""Walks down the trees' branches, dividing a case wherever its value is unknown or borderline."""

from collections.abc import Sequence
from typing import NamedTuple

from c45py.export.sql.branches import NOTHING, SHARE, THE_REST, THE_SHARE, Tables
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import LOWEST, Step, aliased, real

DROPPED = 2  # a cut-off that no fraction reaches
IS_TAKEN = "coalesce(w.value > b.low AND w.value <= b.high, b.weight > 0)"
WALK = (
    "Each node that a fraction of a case reaches. Fractions are rounded to single precision, as in"
    " c45py. One below its `cut_off` counts only if all of the case's are."
)
BRANCHES = (
    "A value above `low` and at most `high` goes from a node to `child`, which tests `attribute`"
    f" ({NOTHING} at a leaf). An unknown value goes down every branch, by `weight` / `total`."
)
RAMPS = (
    f" Near a soft threshold, a branch leads to a ramp (attribute {SHARE}). That works out the"
    f" share for the branch of weight {THE_SHARE}; weight {THE_REST} takes the rest."
)


class Walk(NamedTuple):
    """From _stops, which has a `node` for each case and trial, to _walk.

    In its expressions, `s` is a row of _stops, `w` a fraction of a case, and `b` a branch.
    """

    query: Pipeline
    tables: Tables
    inputs: Sequence[str]  # doubles, which `attribute` numbers from 1
    cut_off: float

    def add_steps(self) -> None:
        query, tables = self.query, self.tables
        if (limit := query.dialect.most_levels) and tables.n_levels > limit:
            raise query.beyond_limit(tables.n_levels, "levels of branches", limit)
        query.table(
            "_tests", "Which input each tests.", {"node": int, "attribute": int}, tables.tests
        )
        stops = f"{query.dialect.crossed('_stops AS s')} LEFT JOIN _tests AS n ON n.node = s.node"
        remark = BRANCHES + RAMPS * tables.has_ramps
        if query.dialect.has_recursion:
            query.table("_branches", remark, tables.branch_columns, tables.branches)
            step = self._recursion(stops)
        else:
            step = Step("_walk", f"{WALK} {remark}", self._fold(stops))
        query.follow(step, ["id", "trial"])

    def _recursion(self, stops: str) -> Step:
        first = {"id": "s.id", "trial": "s.trial", **self._start()}
        if self.query.dialect.carries_arrays:
            inputs = ", ".join(f"s.{column}" for column in self.inputs)
            first["inputs"] = f"CASE WHEN s.node < 0 THEN ARRAY[{inputs}] END"
            onward, cases = [*self._next("w.inputs[b.attribute]").values(), "w.inputs"], "WHERE"
        else:
            onward = list(self._next(self._input("b.attribute", "i")).values())
            cases = "CROSS JOIN _inputs AS i\n  WHERE i.id = w.id AND"
        columns = "w.id, w.trial, " + ",\n    ".join(onward)
        joins = f"CROSS JOIN _branches AS b {cases} b.node = w.node\n    AND {IS_TAKEN}"
        return self.query.dialect.recursion(WALK, first, stops, columns, joins)

    def _fold(self, stops: str) -> str:
        """In Spark's terms: each case has an array of its fractions, and a level replaces it."""
        onward = aliased(self._next(self._input("b.attribute", "s")), ",\n    ")
        return f"""SELECT s.id, s.trial, inline(aggregate(
  sequence(1, CASE WHEN s.node < 0 THEN {self.tables.n_levels} ELSE 1 END),
  array(struct({aliased(self._start(), ",\n    ")})),
  (fractions, level) -> flatten(transform(fractions, w -> CASE WHEN w.node > 0 THEN array(w) ELSE
  transform(filter(element_at({self._branches_by_test()}, -w.node),
  b -> {IS_TAKEN}),
  b -> struct({onward})) END))))
  FROM {stops}"""

    def _branches_by_test(self) -> str:
        """As JSON, which Spark reads once, and much faster than as many literals."""
        _, *columns = self.tables.branch_columns.items()
        tests: list[list[str]] = [[] for _ in self.tables.tests]
        for node, *figures in (row.split(", ") for row in self.tables.branches):
            pairs = (f'"{name}": {x}' for (name, _), x in zip(columns, figures, strict=True))
            tests[-1 - int(node)].append(f"{{{', '.join(pairs)}}}")
        rows = "],\n    [".join(",\n     ".join(branches) for branches in tests)
        fields = ", ".join(
            f"{name}: {'int' if kind is int else 'double'}" for name, kind in columns
        )
        return f"from_json('[\n    [{rows}]\n  ]', 'array<array<struct<{fields}>>>')"

    def _input(self, attribute: str, table: str) -> str:
        cases = "".join(f"\n      WHEN {n} THEN {table}.{c}" for n, c in enumerate(self.inputs, 1))
        return f"CASE {attribute}{cases} END"

    def _start(self) -> dict[str, str]:
        dialect = self.query.dialect
        return {
            "node": dialect.integer("s.node"),
            "attribute": dialect.integer("n.attribute"),
            "fraction": dialect.constant(1),
            "cut_off": dialect.constant(0),
            "value": dialect.double(self._input("n.attribute", "s")),
        }

    def _next(self, value: str) -> dict[str, str]:
        """`value` is the input that the branch's child tests."""
        dialect, single = self.query.dialect, self.query.dialect.single
        divided = single(f"{single('w.fraction * b.weight')} / b.total")
        fraction = f"CASE WHEN w.value IS NULL THEN {divided}"
        if self.tables.has_ramps:
            rest = single(f"w.fraction * {single('1 - w.value')}")
            fraction += f"\n      WHEN b.weight = {THE_SHARE} THEN {single('w.fraction * w.value')}"
            fraction += f"\n      WHEN b.weight = {THE_REST} THEN {rest}"
            distance = single(f"{single('w.value')} - b.origin")
            share = single(f"b.height - 5e-1 * {distance} / b.width")
            value = f"CASE WHEN b.attribute = {SHARE} THEN {share}\n      ELSE {value} END"
        at_threshold = f"w.attribute IN ({', '.join(map(str, [*self.tables.numeric, SHARE]))})"
        return {
            "node": "b.child",
            "attribute": "b.attribute",
            "fraction": f"{fraction}\n      ELSE w.fraction END",
            "cut_off": dialect.double(
                f"CASE WHEN w.fraction < w.cut_off THEN {DROPPED}\n      WHEN {at_threshold}"
                f" AND w.value > {LOWEST} THEN {real(self.cut_off)} ELSE 0 END"
            ),
            "value": dialect.double(value),
        }
