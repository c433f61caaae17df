"""Two ways to give the rows of the user's table an `id`, and to join the results back to them."""

from abc import abstractmethod
from collections.abc import Mapping

from c45py.export.sql.dialects.dialect import ROW, Dialect, results_as
from c45py.export.sql.syntax import Step, aliased


class NumberedRows(Dialect):
    """For a database that can hold a whole row in one column. The rows keep their order."""

    kept_row = "(g.whole_row)"
    whole_row: str
    join = "LEFT JOIN"

    def opening(self, table: str, given: Mapping[str, str]) -> list[Step]:
        columns = {"id": "row_number() OVER ()", "whole_row": self.whole_row, **given}
        body = f"SELECT {aliased(columns)}\n  FROM {table} AS {ROW}"
        return [Step("_given", "Each row, and the columns needed.", body)]

    def closing(self, table: str, given: Mapping[str, str], added: Mapping[str, str]) -> str:
        source = f"_given AS g {self.join} _results AS r ON r.id = g.id"
        return f"{results_as(added)}\nFROM {source}\nORDER BY g.id"


class HashedRows(Dialect):
    """A row's `id` is a digest of the columns needed, so it is the same in every reading."""

    @abstractmethod
    def serialized(self, given: Mapping[str, str]) -> str:
        """Text that differs wherever the columns' texts do."""

    def _id(self, given: Mapping[str, str]) -> str:
        return f"unhex(sha2({self.serialized(given)}, 256))" if given else "0"

    def opening(self, table: str, given: Mapping[str, str]) -> list[Step]:
        columns = {"id": self._id(given)} | {name: f"min({c})" for name, c in given.items()}
        body = f"SELECT {aliased(columns, ',\n    ')}\n  FROM {table} AS {ROW} GROUP BY 1"
        return [Step("_given", "The distinct combinations of the columns needed.", body)]

    def closing(self, table: str, given: Mapping[str, str], added: Mapping[str, str]) -> str:
        results = f"LEFT JOIN _results AS r ON r.id = {self._id(given)}"
        return f"{results_as(added)}\nFROM {table} AS {ROW}\n{results}"
