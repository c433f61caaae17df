"""Computed columns that build on each other, without repeating or nesting their expressions."""

from collections.abc import Iterator, Sequence

from c45py.errors import InputError
from c45py.export.sql.syntax import Step

MOST_COLUMNS = 1990  # SQLite allows 2,000
MOST_LAYERS = 90  # SQLite adds up the depths of their expressions, and allows 1,000


class ComputedColumns:
    """A column is computed in the layer after its inputs, and is dropped after its last use."""

    def __init__(self, given: Sequence[str]) -> None:
        self.expressions: dict[str, str] = {}
        self.layers = dict.fromkeys(given, 0)
        self.last_uses: dict[str, int] = {}

    def add(self, expression: str, *inputs: str, name: str = "") -> str:
        """Inputs that are not columns are constants."""
        name = name or f"x{len(self.expressions)}"
        layer = 1 + max((self.layers.get(column, 0) for column in inputs), default=0)
        self.expressions[name], self.layers[name] = expression, layer
        for column in inputs:
            self.last_uses[column] = max(layer, self.last_uses.get(column, 0))
        return name

    def steps(self, source: str, result: str, remark: str, kept: Sequence[str]) -> Iterator[Step]:
        count = max([1, *self.layers.values()])
        if count > MOST_LAYERS:
            raise InputError(
                f"the formulas are too long for SQLite: they take {count} stages, and the limit"
                f" is {MOST_LAYERS}; use --to python"
            )
        last_uses = self.last_uses | dict.fromkeys(kept, count + 1)
        for layer in range(1, count + 1):
            live = [c for c, born in self.layers.items() if born <= layer < last_uses.get(c, 0)]
            if len(live) > MOST_COLUMNS:
                raise InputError(
                    f"the classifier needs {len(live)} working columns, and the limit for"
                    f" SQLite is {MOST_COLUMNS}; use --to python"
                )
            carried = ", ".join(["id", *(c for c in live if self.layers[c] < layer)])
            made = (f",\n    {self.expressions[c]} AS {c}" for c in live if self.layers[c] == layer)
            name = result if layer == count else f"{result}_{layer}"
            body = f"SELECT {carried}{''.join(made)}\n  FROM {source}"
            yield Step(name, remark * (layer == 1), body)
            source = name
