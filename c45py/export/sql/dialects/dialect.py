"""What the query needs of a database, with the spellings that most of them share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from c45py.export.sql.syntax import Step, real

# Its exponent and LONGEST_NUMERAL keep a number finite, since some databases stop at an overflow.
NUMERAL = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE](-[0-9]{1,3}|[+]?0?[0-9]{1,2}))?$"
LONGEST_NUMERAL = 200
MANY_ROWS = 1000  # of constants. Beyond this, some databases do badly with a plain VALUES.
ROW = "t"  # the alias of the user's table

type Columns = Mapping[str, type[int | float]]


class Dialect(ABC):
    """Unless they are said to be text, arguments and results are pieces of SQL."""

    name: str  # in messages
    requirement: str  # at the head of the query

    most_columns = 1990
    most_steps = 200
    most_layers = 90  # of computed columns that build on each other
    most_levels: int | None = None  # of a tree
    deepest_case = 24

    has_recursion = True
    has_singles = True  # whether `single` names its argument only once, and so can be nested
    carries_arrays = False  # of a case's values through a recursion, where a join could be slow
    ballast = ""  # the value of any column that a recursion needs only for the database's sake
    stops_out_of_range = False  # whether arithmetic that overflows or underflows is an error

    first_index = 1  # of an array
    kept_row = ROW  # what `closing` calls a row of the user's table
    double_type = "DOUBLE"
    single_type = "REAL"
    integer_type = "INTEGER"

    # Names and text

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def name_key(self, name: str) -> object:
        """Equal for names that the database takes for the same."""
        return name.encode().lower()

    def fitted_name(self, name: str) -> str:
        """The nearest name that a column can have."""
        return name

    def string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def strings(self, texts: Iterable[str]) -> str:
        return f"({', '.join(map(self.string, texts))})"

    def lookup(self, subject: str, results: Mapping[str, str], otherwise: str = "NULL") -> str:
        """The keys are text."""
        pairs = "".join(f" WHEN {self.string(key)} THEN {then}" for key, then in results.items())
        return f"CASE {subject}{pairs} ELSE {otherwise} END" if results else otherwise

    def exact(self, text: str) -> str:
        """To be compared character by character, whatever the collation."""
        return text

    def joined(self, *texts: str) -> str:
        return " || ".join(texts)

    def length(self, text: str) -> str:
        return f"length({text})"

    def position(self, text: str, part: str) -> str:
        return f"instr({text}, {part})"

    def has_only(self, text: str, characters: str) -> str:
        return f"ltrim({text}, {self.string(characters)}) = ''"

    def without_ending(self, text: str, characters: str) -> str:
        return f"rtrim({text}, {self.string(characters)})"

    # Columns of any type

    @abstractmethod
    def is_text(self, given: str) -> str: ...

    def text(self, given: str) -> str:
        return self.exact(f"CAST({given} AS TEXT)")

    def moment_text(self, given: str) -> str:
        """With the year first and any zone, whatever the session's settings."""
        return self.text(given)

    def number(self, given: str, text: str) -> str:
        """The column as a double, or NULL unless its text is a plain numeral."""
        return f"CASE WHEN {self.is_numeral(text)} THEN {self.double(text)} END"

    def number_key(self, given: str) -> str:
        """What tells a column's numbers apart, if `opening` would otherwise take some for one."""
        return ""

    def is_numeral(self, text: str) -> str:
        return f"{self.length(text)} <= {LONGEST_NUMERAL} AND {self.matches(text, NUMERAL)}"

    def matches(self, text: str, pattern: str) -> str:
        return f"{text} REGEXP {self.string(pattern)}"

    # Arithmetic

    def double(self, number: str) -> str:
        return f"CAST({number} AS {self.double_type})"

    def constant(self, number: float) -> str:
        """A double, even where it stands alone."""
        return real(number)

    def single(self, number: str) -> str:
        """A double, rounded to single precision."""
        return self.double(f"CAST({number} AS {self.single_type})")

    def integer(self, number: str) -> str:
        return f"CAST({number} AS {self.integer_type})"

    def remainder(self, dividend: str, divisor: str) -> str:
        """As C's fmod."""
        return f"mod({dividend}, {divisor})"

    def same(self, left: str, right: str) -> str:
        """NULL is the same as NULL."""
        return f"{left} IS NOT DISTINCT FROM {right}"

    # Steps

    def definition(self, step: Step) -> str:
        """What follows the step's name."""
        return f"AS{' MATERIALIZED' * step.is_stored} (\n  {step.body}\n)"

    def recursion(
        self, remark: str, first: Mapping[str, str], start: str, onward: str, joins: str
    ) -> Step:
        """The step _walk: the `first` columns from `start`, and then `onward` from `w` joined."""
        if self.ballast:
            first, onward = {**first, "ballast": self.ballast}, f"{onward}, NULL"
        body = f"""SELECT {",\n    ".join(first.values())}
  FROM {start}
  UNION ALL
  SELECT {onward}
  FROM _walk AS w {joins}"""
        return Step("_walk", remark, body, ", ".join(first), is_stored=False)

    def fenced(self, columns: str, source: str) -> str:
        """Computed columns, whose expressions must not be copied into a later filter or join."""
        return f"SELECT {columns}\n  FROM {source}"

    def rows(self, columns: Columns, rows: Sequence[str]) -> str:
        """A table of constants. Each row is its numbers, with commas between."""
        if len(rows) > MANY_ROWS and (source := self.unnested(as_arrays(rows))):
            cells = (
                (self.integer if kind is int else self.double)(f"cells[{place}]")
                for place, kind in enumerate(columns.values(), self.first_index)
            )
            return f"SELECT {', '.join(cells)}\n  FROM (SELECT {source} AS cells) AS constants"
        return "VALUES\n  (" + "),\n  (".join(rows) + ")"

    def unnested(self, arrays: str) -> str:
        """A row for each array of this JSON text, if the database reads that faster than VALUES."""
        return ""

    def crossed(self, *tables: str) -> str:
        """Tables to be joined by WHERE. The later ones are looked up."""
        return " CROSS JOIN ".join(tables)

    # The user's table

    @abstractmethod
    def opening(self, table: str, given: Mapping[str, str]) -> list[Step]:
        """Steps that end in _given, with an `id` and these aliases of the row's columns."""

    @abstractmethod
    def closing(self, table: str, given: Mapping[str, str], added: Mapping[str, str]) -> str:
        """What follows the table's own columns: those of _results, as `added` names them."""

    def caution(self, query: str) -> str:
        """Any setting that the finished query needs, in words."""
        return ""

    def last_steps(self) -> list[Step]:
        """Any that `closing` needs after _results."""
        return []


def as_arrays(rows: Sequence[str]) -> str:
    """Rows of numbers as an array of arrays, in JSON."""
    return "[\n  [" + "],\n  [".join(rows) + "]\n  ]"


def results_as(added: Mapping[str, str]) -> str:
    return "".join(f", r.{result} AS {name}" for result, name in added.items())
