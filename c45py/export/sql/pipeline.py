"""A query as it is built: steps that each read the last, and columns computed between them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from c45py.errors import InputError
from c45py.export.sql.dialects.dialect import Columns, Dialect
from c45py.export.sql.syntax import Step, aliased


class _Computed(NamedTuple):
    expression: str
    inputs: Sequence[str]
    layer: int


class Pipeline:
    """Computed columns build on each other without repeating or nesting their expressions.

    Each is computed in the layer after its inputs, and is dropped after its last use.
    """

    def __init__(self, dialect: Dialect, steps: Sequence[Step], columns: Iterable[str]) -> None:
        self.dialect, self.steps = dialect, list(steps)
        self.source = steps[-1].name
        self.keys = ["id"]  # which identify a row of the source
        self._start(columns)
        self._n_computed = 0

    def _start(self, columns: Iterable[str]) -> None:
        self._columns = {column: _Computed(column, (), 0) for column in columns}

    def add(self, expression: str, *inputs: str, name: str = "") -> str:
        """Returns the new column. Inputs that are not columns are constants."""
        name, self._n_computed = name or f"x{self._n_computed}", self._n_computed + 1
        columns = [column for column in inputs if column in self._columns]
        layer = 1 + max((self._columns[column].layer for column in columns), default=0)
        self._columns[name] = _Computed(expression, columns, layer)
        return name

    def compute(self, name: str, remark: str, kept: Sequence[str]) -> None:
        """Makes the steps for the columns added. The last has this name, the keys and `kept`."""
        count = max([1, *(self._columns[column].layer for column in kept)])
        if count > self.dialect.most_layers:
            raise self.beyond_limit(count, "stages for its formulas", self.dialect.most_layers)
        last_uses = dict.fromkeys(kept, count + 1)
        for column, (_, inputs, layer) in reversed(self._columns.items()):
            for each in inputs if column in last_uses else ():
                last_uses[each] = max(layer, last_uses.get(each, 0))
        for layer in range(1, count + 1):
            live = {
                c: made
                for c, made in self._columns.items()
                if made.layer <= layer < last_uses.get(c, 0)
            }
            self.check_width(len(live))
            carried = ", ".join([*self.keys, *(c for c in live if live[c].layer < layer)])
            new = (f",\n    {live[c].expression} AS {c}" for c in live if live[c].layer == layer)
            body = f"SELECT {carried}{''.join(new)}\n  FROM {self.source}"
            self.source = name if layer == count else f"{name}_{layer}"
            self.steps.append(Step(self.source, remark * (layer == 1), body))
        self._start(kept)

    def follow(self, step: Step, keys: Sequence[str], columns: Sequence[str] = ()) -> None:
        """Goes on from a step that reads the source, and has these keys and other columns."""
        self.check_width(len(columns))
        self.steps.append(step)
        self.source, self.keys = step.name, list(keys)
        self._start(columns)

    def group(self, name: str, remark: str, aggregates: Mapping[str, str]) -> None:
        """Goes on with one row for each case."""
        body = f"SELECT id,\n    {aliased(aggregates, ',\n    ')}\n  FROM {self.source} GROUP BY id"
        self.follow(Step(name, remark, body), ["id"], list(aggregates))

    def table(self, name: str, remark: str, columns: Columns, rows: Sequence[str]) -> None:
        """Constants for later steps to join. Each row is its numbers, with commas between."""
        self.check_width(len(columns))
        self.steps.append(Step(name, remark, self.dialect.rows(columns, rows), ", ".join(columns)))

    def with_clause(self) -> str:
        steps = (f"{step.heading} {self.dialect.definition(step)}" for step in self.steps)
        return f"WITH{' RECURSIVE' * self.dialect.has_recursion}\n" + ",\n".join(steps)

    def check_width(self, count: int) -> None:
        if count > self.dialect.most_columns:
            raise self.beyond_limit(count, "working columns", self.dialect.most_columns)

    def beyond_limit(self, count: int, things: str, limit: int) -> InputError:
        return InputError(
            f"the classifier needs {count} {things}, and the limit for {self.dialect.name} is"
            f" {limit}; use --to python"
        )
