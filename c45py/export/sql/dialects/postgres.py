"""PostgreSQL."""

from collections.abc import Sequence

from c45py.export.sql.dialects.dialect import ROW, Columns
from c45py.export.sql.dialects.row_ids import NumberedRows
from c45py.export.sql.syntax import aliased

LONGEST_NAME = 63  # in bytes. It cuts a longer one short.


class PostgreSQL(NumberedRows):
    name = "PostgreSQL"
    requirement = "PostgreSQL. `SET jit = off` first, or it may spend minutes compiling"

    most_columns = 1590  # it allows 1,600
    carries_arrays = True
    stops_out_of_range = True
    double_type = "float8"

    whole_row = f"coalesce({ROW}.*)"  # the bare alias could be taken for a column
    join = "FULL JOIN"  # which is never a nested loop, however few rows the planner expects

    def name_key(self, name: str) -> object:
        return self.fitted_name(name)

    def fitted_name(self, name: str) -> str:
        return name.encode()[:LONGEST_NAME].decode(errors="ignore")

    def string(self, text: str) -> str:
        """In a plain string, what a backslash means depends on a setting."""
        return "E" * ("\\" in text) + super().string(text.replace("\\", "\\\\"))

    def exact(self, text: str) -> str:
        return f'({text} COLLATE "C")'

    def position(self, text: str, part: str) -> str:
        return f"strpos({text}, {part})"

    def is_text(self, given: str) -> str:
        """Which takes in enums, and the types of extensions."""
        return f"jsonb_typeof(to_jsonb({given})) = 'string'"

    def moment_text(self, given: str) -> str:
        return self.exact(f"(to_jsonb({given}) #>> '{{}}')")

    def number(self, given: str, text: str) -> str:
        """A numeral that is too near zero for a double is an error."""
        return (
            f"CASE WHEN NOT ({self.is_numeral(text)}) THEN NULL"
            f"\n        WHEN {text} ILIKE '%e-___' AND abs(CAST({text} AS numeric)) < 1e-307 THEN 0"
            f"\n        ELSE {self.double(text)} END"
        )

    def matches(self, text: str, pattern: str) -> str:
        return f"{text} ~ {self.string(pattern)}"

    def constant(self, number: float) -> str:
        return self.double(super().constant(number))

    def single(self, number: str) -> str:
        """A number too near zero for a real is an error, so that is first rounded away."""
        return super().single(f"{number} + 1e-28 - 1e-28")

    def remainder(self, dividend: str, divisor: str) -> str:
        """It has mod only for exact types, so each double becomes an integer and a power of 2."""
        top, bottom = (f"floor(ln(abs({x})) / ln(2) - 55)" for x in (dividend, divisor))
        large, small = (
            f"CAST({x} / pow(2, {exponent}) AS bigint)"
            for x, exponent in ((dividend, top), (divisor, bottom))
        )
        exact = f"mod({large} * pow(2.0, CAST({top} - {bottom} AS integer)::numeric), {small})"
        return (
            f"CASE WHEN {divisor} IS NULL THEN NULL"
            f"\n      WHEN abs({dividend}) < abs({divisor}) THEN {dividend}"
            f"\n      WHEN abs({divisor}) < 1e-290 THEN 0 * {dividend}"
            f"\n      ELSE {self.double(exact)} * pow(2, {bottom}) END"
        )

    def rows(self, columns: Columns, rows: Sequence[str]) -> str:
        """Otherwise they would be numeric, and converted at every use."""
        casts = {n: self.double(n) if kind is float else n for n, kind in columns.items()}
        constants = f"({super().rows(columns, rows)}) AS constants({', '.join(columns)})"
        return f"SELECT {aliased(casts)}\n  FROM {constants}"
