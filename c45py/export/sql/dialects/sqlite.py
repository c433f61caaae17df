"""SQLite. The text also runs in DuckDB, so it keeps to what the two read alike."""

from collections.abc import Mapping, Sequence
from itertools import batched

from c45py.export.sql.dialects.dialect import MANY_ROWS, ROW, Columns, Dialect, results_as
from c45py.export.sql.syntax import DIGITS, Step, aliased, conjunction

ONCE = Step(
    "_once",
    "One row. SQLite takes it for many, and so indexes the tables that are joined after it.",
    "SELECT 1 UNION ALL SELECT n FROM _once WHERE n < 0",
    "n",
    is_stored=False,
)
MOST_LOOKUPS = 2
ROWS_PER_VALUES = 10_000


class SQLite(Dialect):
    name = "SQLite"
    requirement = "SQLite 3.39 or later, and DuckDB"

    most_layers = 90  # it adds up the depths of their expressions, and allows 1,000
    deepest_case = 10  # before 3.46, its parser's stack has 100 places
    has_singles = False

    def is_text(self, given: str) -> str:
        return f"typeof({given}) IN ('text', 'VARCHAR')"

    def number(self, given: str, text: str) -> str:
        """Going by the text reads DuckDB's 4-byte REAL as written, but would round SQLite's."""
        parsed = self.double(text)
        # SQLite casts any text, but finds the result equal to it only if all of it is a numeral.
        return (
            f"CASE\n        WHEN typeof({given}) IN ('real', 'DOUBLE') THEN {self.double(given)}"
            f"\n        WHEN NOT {self.has_only(text, DIGITS + '+-.eE')} THEN NULL"
            f"\n        WHEN {self.has_only(text, '+-.eE')} OR {text} LIKE '%.%.%'"
            f" OR substr({text}, 2, 1) IN ('+', '-') THEN NULL"
            f"\n        WHEN {parsed} = {text} THEN {parsed} END"
        )

    def single(self, number: str) -> str:
        """By Veltkamp's split, since SQLite has no such type."""
        number = f"({number})" if " " in number else number
        return f"({number}*536870913e0 - ({number}*536870913e0 - {number}))"

    def rows(self, columns: Columns, rows: Sequence[str]) -> str:
        """SQLite misjudges the size of a VALUES of over 32,767 rows, and then indexes nothing.

        So a long table comes in parts, and the limit says how long it is.
        """
        values = super().rows
        if len(rows) <= MANY_ROWS:
            return values(columns, rows)
        parts = (values(columns, part) for part in batched(rows, ROWS_PER_VALUES, strict=False))
        selects = (f"SELECT * FROM ({part}) AS constants" for part in parts)
        return "\n  UNION ALL\n  ".join(selects) + f"\n  LIMIT {len(rows)}"

    def crossed(self, *tables: str) -> str:
        return super().crossed(ONCE.name, *tables)

    def opening(self, table: str, given: Mapping[str, str]) -> list[Step]:
        selected = aliased({alias: _bare(column) for alias, column in given.items()}) or "1"
        body = (
            "SELECT row_number() OVER () AS id, * FROM (\n"
            f"    SELECT DISTINCT {selected}\n    FROM {table} AS {ROW}\n  ) AS combinations"
        )
        return [ONCE, Step("_given", "The distinct combinations of the columns needed.", body)]

    def closing(self, table: str, given: Mapping[str, str], added: Mapping[str, str]) -> str:
        """Lookups, unlike a join, keep the rows' order in DuckDB too. But SQLite compiles all the
        steps again for each, so there are none for the classes' probabilities.
        """
        same = conjunction([self.same(f"r.{alias}", _bare(c)) for alias, c in given.items()])
        if len(added) > MOST_LOOKUPS:
            return f"{results_as(added)}\nFROM {table} AS {ROW}\nLEFT JOIN _found AS r ON {same}"
        lookups = "".join(
            f",\n  (SELECT r.{result} FROM {self.crossed('_found AS r')} WHERE {same}) AS {name}"
            for result, name in added.items()
        )
        return f"{lookups}\nFROM {table} AS {ROW}\nORDER BY row_number() OVER ()"

    def last_steps(self) -> list[Step]:
        source = self.crossed("_results AS r", "_given AS g")
        return [Step("_found", "", f"SELECT * FROM {source} WHERE g.id = r.id")]


def _bare(column: str) -> str:
    """A function's result has no collation, under which two categories could be equal."""
    return f"coalesce({column}, NULL)"
