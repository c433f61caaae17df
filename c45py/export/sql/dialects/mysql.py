"""MySQL and MariaDB. The text keeps to what the two read alike, in any sql_mode."""

import re
from collections.abc import Mapping, Sequence

from c45py.export.sql.dialects.dialect import Columns, as_arrays
from c45py.export.sql.dialects.row_ids import HashedRows
from c45py.export.sql.rounding import SINGLE_DIGITS
from c45py.export.sql.syntax import Step

LONGEST_NAME = 64
MEGABYTE = 2**20
USUAL_PACKET = 16 * MEGABYTE
EVERY_ROW = "LIMIT 18446744073709551615"
TYPES = {int: "INT", float: "DOUBLE"}


class MySQL(HashedRows):
    name = "MySQL"
    requirement = "MySQL and MariaDB, over a connection in utf8mb4"

    most_steps = 60  # MariaDB allows 64, and each nests in the next
    most_levels = 990  # both stop a recursion after 1,000 rounds, MariaDB with only a warning
    # MariaDB loses a row when a recursion outgrows memory. A long text puts it on disk at once.
    ballast = "CAST(NULL AS CHAR(70000))"
    stops_out_of_range = True
    single_type = "FLOAT"
    integer_type = "SIGNED"

    def identifier(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def name_key(self, name: str) -> object:
        return name.lower()

    def fitted_name(self, name: str) -> str:
        return re.sub("[^\0-\uffff]", "_", name)[:LONGEST_NAME].rstrip()

    def string(self, text: str) -> str:
        """What a backslash means depends on sql_mode, so text that has one is given in hex."""
        if "\\" in text or not text.isprintable():
            return f"_utf8mb4 x'{text.encode().hex()}' COLLATE utf8mb4_bin"
        plain = super().string(text)
        return plain if text.isascii() else f"_utf8mb4{plain} COLLATE utf8mb4_bin"

    def exact(self, text: str) -> str:
        return f"CONVERT({text} USING utf8mb4) COLLATE utf8mb4_bin"

    def joined(self, *texts: str) -> str:
        return f"concat({', '.join(texts)})"

    def length(self, text: str) -> str:
        return f"char_length({text})"

    def has_only(self, text: str, characters: str) -> str:
        return f"({text} NOT REGEXP {self.string(f'[^{_escaped(characters)}]')})"

    def without_ending(self, text: str, characters: str) -> str:
        return f"regexp_replace({text}, {self.string(f'[{_escaped(characters)}]+$')}, '')"

    def is_text(self, given: str) -> str:
        return f"charset({given}) <> 'binary'"

    def text(self, given: str) -> str:
        return self.exact(given)

    def number(self, given: str, text: str) -> str:
        """A FLOAT's text has only six digits, so it takes as many more as give it back."""
        stored, parsed = self.double(given), self.double(text)
        magnitude = f"floor(log10(abs({stored})))"
        longer = [f"round({stored}, {digits - 1} - {magnitude})" for digits in SINGLE_DIGITS[1:]]
        choices = "".join(
            f"\n        WHEN {self.single(each)} = {stored} THEN {each}"
            for each in (parsed, *longer[:-1])
        )
        return (
            f"CASE WHEN NOT ({self.is_numeral(text)}) THEN NULL"
            f"\n        WHEN {self.is_text(given)} THEN {parsed}"
            f"\n        WHEN {parsed} = {stored} THEN {parsed}{choices} ELSE {longer[-1]} END"
        )

    def same(self, left: str, right: str) -> str:
        return f"{left} <=> {right}"

    def definition(self, step: Step) -> str:
        """A limit keeps a step from being merged into those that read it."""
        return f"AS (\n  {step.body}{f'\n  {EVERY_ROW}' * step.is_stored}\n)"

    def rows(self, columns: Columns, rows: Sequence[str]) -> str:
        """The two spell VALUES differently. MySQL reads JSON's fractions exactly only as text."""
        arrays = re.sub(r"[^\s,\[\]]+e[^,\]]+", r'"\g<0>"', as_arrays(rows))
        paths = (f"{name} {TYPES[columns[name]]} PATH '$[{n}]'" for n, name in enumerate(columns))
        return (
            f"SELECT * FROM JSON_TABLE('{arrays}', '$[*]'"
            f" COLUMNS ({', '.join(paths)})) AS constants"
        )

    def caution(self, query: str) -> str:
        """The server would only hang up."""
        if (size := len(query.encode())) < USUAL_PACKET:
            return ""
        return (
            "the query is longer than MariaDB takes by default; set max_allowed_packet to at least"
            f" {size // MEGABYTE + 1}M in the server and the client"
        )

    def serialized(self, given: Mapping[str, str]) -> str:
        return self.joined(*(f"quote({self.text(column)})" for column in given.values()))

    def number_key(self, given: str) -> str:
        """Two FLOATs may have one text."""
        return (
            f"CASE WHEN {self.is_text(given)} THEN NULL"
            f" WHEN {self.is_numeral(self.text(given))} THEN {self.double(given)} END"
        )


def _escaped(characters: str) -> str:
    """For a set in a regular expression."""
    return re.sub(r"[-\[\]^&{}$:]", r"\\\g<0>", characters)
