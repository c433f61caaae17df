"""Spark SQL."""

from collections.abc import Mapping

from c45py.errors import InputError, quoted
from c45py.export.sql.dialects.row_ids import HashedRows
from c45py.export.sql.syntax import Step, aliased

VARIABLE = "${"  # Spark replaces what this starts, even between quotes
ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"})


class Spark(HashedRows):
    name = "Spark"
    requirement = "Spark SQL"

    most_steps = 55  # its analyzer gives up after 100 rounds, and takes one or two for each
    has_recursion = False  # what it has stops at a million rows
    first_index = 0
    single_type = "FLOAT"

    def identifier(self, name: str) -> str:
        if VARIABLE in name:
            raise InputError(
                f"Spark takes the {VARIABLE} in the name {quoted(name)} for a variable; rename it"
            )
        return "`" + name.replace("`", "``") + "`"

    def name_key(self, name: str) -> object:
        return name.lower()

    def fitted_name(self, name: str) -> str:
        return name.replace(VARIABLE, "$_")

    def string(self, text: str) -> str:
        return "'" + text.translate(ESCAPES).replace(VARIABLE, "\\u0024{") + "'"

    def has_only(self, text: str, characters: str) -> str:
        return f"trim(LEADING {self.string(characters)} FROM {text}) = ''"

    def without_ending(self, text: str, characters: str) -> str:
        return f"trim(TRAILING {self.string(characters)} FROM {text})"

    def is_text(self, given: str) -> str:
        return f"typeof({given}) LIKE 'string%'"

    def text(self, given: str) -> str:
        return f"CAST({given} AS STRING)"

    def moment_text(self, given: str) -> str:
        """A cast gives a timestamp in the session's zone, without saying which that is."""
        zoned = f"get_json_object(to_json(array({given})), '$[0]')"
        return f"CASE WHEN typeof({given}) = 'timestamp' THEN {zoned} ELSE {self.text(given)} END"

    def definition(self, step: Step) -> str:
        return f"AS (\n  {step.body}\n)"

    def fenced(self, columns: str, source: str) -> str:
        """A filter grows at each step that it is pushed through, but a generator stops it."""
        return super().fenced(f"inline(array(struct({columns})))", source)

    def unnested(self, arrays: str) -> str:
        return f"explode(from_json('{arrays}', 'array<array<double>>'))"

    def serialized(self, given: Mapping[str, str]) -> str:
        return f"to_json(struct({aliased(given)}))"
