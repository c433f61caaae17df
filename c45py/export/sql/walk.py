"""Walks down a table of branches, dividing a case wherever its value is unknown or borderline."""

from collections.abc import Sequence
from typing import NamedTuple

from c45py.export.sql.branches import SHARE, THE_REST, THE_SHARE
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import LOWEST, NOT_APPLICABLE, Step, aliased, real

DROPPED = 2  # a cut-off that no fraction reaches
REMARK = (
    "Each node that a fraction of a case reaches. Fractions are rounded to single precision, as in"
    " c45py. One below its `cut_off` counts only if all of the case's are."
)


class Walk(NamedTuple):
    """From _stops, which has a `node` for each case and trial, to _walk."""

    query: Pipeline
    inputs: Sequence[str]  # doubles, which `attribute` numbers from 1
    thresholds: Sequence[int]  # the numbers of those that are numeric
    cut_off: float
    has_ramps: bool

    def add_steps(self, n_levels: int) -> None:
        dialect, start = self.query.dialect, self._start()
        if dialect.most_levels and n_levels > dialect.most_levels:
            raise self.query.beyond_limit(n_levels, "levels of branches", dialect.most_levels)
        first = (
            f"SELECT {aliased(start, ',\n    ')}"
            f"\n  FROM {dialect.crossed('_stops AS s')} LEFT JOIN _tests AS n ON n.node = s.node"
        )
        if dialect.has_recursion:
            steps = [Step("_walk", REMARK, self._recursion(first), ", ".join(start), False)]
        else:
            names = [*(f"_walk_{level}" for level in range(n_levels)), "_walk"]
            bodies = [first, *map(self._level, names[:-1])]
            steps = [Step(n, REMARK * (b is first), b) for n, b in zip(names, bodies, strict=True)]
        for step in steps:
            self.query.follow(step, ["id", "trial"])

    def _recursion(self, first: str) -> str:
        cases = "" if self.query.dialect.has_arrays else " CROSS JOIN _inputs AS i"
        return f"""{first}
  UNION ALL
  SELECT {",\n    ".join(self._next().values())}
  FROM _walk AS w CROSS JOIN _branches AS b{self._ramps}{cases}
  WHERE {"i.id = w.id AND " * bool(cases)}{self._is_taken}"""

    def _level(self, source: str) -> str:
        """One step down, for all but the fractions that are at leaves."""
        columns = self._next()
        for name in ("node", "fraction", "cut_off"):
            columns[name] = f"CASE WHEN b.node IS NULL THEN w.{name} ELSE {columns[name]} END"
        return f"""SELECT {aliased(columns, ",\n    ")}
  FROM {source} AS w LEFT JOIN _branches AS b ON {self._is_taken}{self._ramps}"""

    @property
    def _is_taken(self) -> str:
        return "b.node = w.node AND coalesce(w.value > b.low AND w.value <= b.high, b.weight > 0)"

    @property
    def _ramps(self) -> str:
        return " LEFT JOIN _ramps AS r ON r.node = b.child" * self.has_ramps

    def _start(self) -> dict[str, str]:
        dialect = self.query.dialect
        columns = {
            "id": "s.id",
            "trial": "s.trial",
            "node": dialect.integer("s.node"),
            "attribute": dialect.integer("n.attribute"),
            "fraction": dialect.constant(1),
            "cut_off": dialect.constant(0),
            "value": dialect.double(f"CASE n.attribute{self._choices('s')} END"),
        }
        if dialect.has_arrays:
            values = dialect.array([f"s.{column}" for column in self.inputs])
            columns["inputs"] = f"CASE WHEN s.node < 0 THEN {values} END"
        return columns

    def _choices(self, table: str) -> str:
        return "".join(f"\n      WHEN {n} THEN {table}.{c}" for n, c in enumerate(self.inputs, 1))

    def _next(self) -> dict[str, str]:
        dialect, single = self.query.dialect, self.query.dialect.single
        divided = single(f"{single('w.fraction * b.weight')} / b.total")
        fraction = f"CASE WHEN w.value IS NULL THEN {divided}"
        value = f"CASE b.attribute{self._choices('i')}"
        if dialect.has_arrays:
            value = f"CASE WHEN b.attribute > 0 THEN {dialect.element('w.inputs', 'b.attribute')}"
        if self.has_ramps:
            rest = single(f"w.fraction * {single('1 - w.value')}")
            fraction += f"\n      WHEN b.weight = {THE_SHARE} THEN {single('w.fraction * w.value')}"
            fraction += f"\n      WHEN b.weight = {THE_REST} THEN {rest}"
            distance = single(f"{single(f'nullif(w.value, {NOT_APPLICABLE})')} - r.origin")
            value += f"\n      ELSE {single(f'r.height - 5e-1 * {distance} / r.width')}"
        at_threshold = f"w.attribute IN ({', '.join(map(str, [*self.thresholds, SHARE]))})"
        columns = {
            "id": "w.id",
            "trial": "w.trial",
            "node": "b.child",
            "attribute": "b.attribute",
            "fraction": f"{fraction}\n      ELSE w.fraction END",
            "cut_off": dialect.double(
                f"CASE WHEN w.fraction < w.cut_off THEN {DROPPED}\n      WHEN {at_threshold}"
                f" AND w.value > {LOWEST} THEN {real(self.cut_off)} ELSE 0 END"
            ),
            "value": dialect.double(f"{value} END"),
        }
        return columns | ({"inputs": "w.inputs"} if dialect.has_arrays else {})
