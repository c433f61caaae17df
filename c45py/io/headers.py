"""Matches the names in a header with the attributes."""

import re
from collections.abc import Sequence

from c45py.errors import InputError, did_you_mean, quoted
from c45py.io.fields import Field, folded, tidied, unquoted

UNNAMED = re.compile(r"(?i)|unnamed: ?\d+|column \d+")  # as pandas and import call a blank heading


def name_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", folded(name)) or folded(name)


def named_fields(names: Sequence[str], fields: Sequence[Field]) -> list[Field | None]:
    """A name may differ in case and punctuation, if only one attribute's is like it."""
    exact = {field.attribute.name: field for field in reversed(fields)}
    found = [exact.get(name) or exact.get(tidied(unquoted(name))) for name in names]
    if all(found):
        return found
    loose: dict[str, Field | None] = {}
    for field in fields:
        key = name_key(field.attribute.name)
        loose[key] = None if key in loose else field
    taken = set(found)
    for place, name in enumerate(names):
        keys = [name_key(name)]
        if UNNAMED.fullmatch(unquoted(name)):
            keys += [f"column{place + 1}", f"unnamed{place}"]
        matches = (loose.get(key) for key in keys if not found[place])
        found[place] = found[place] or next((m for m in matches if m and m not in taken), None)
    return found


def column_places(place: str, names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """A name may differ in case and punctuation, if no column has it exactly."""
    places = []
    for name in wanted:
        found = [n for n, other in enumerate(names) if other == name]
        found = found or [n for n, other in enumerate(names) if name_key(other) == name_key(name)]
        if len(found) > 1:
            raise InputError(f"{place}: the header has {quoted(name)} more than once; rename one")
        if not found:
            raise InputError(
                f"{place}: there is no column {quoted(name)} to keep{did_you_mean(name, names)}"
            )
        places += found
    return places


def check_header(
    place: str, names: Sequence[str], named: Sequence[Field | None], fields: Sequence[Field]
) -> None:
    """Each field that is not optional must be there, and none twice."""
    claimed: set[Field] = set()
    for field in filter(None, named):
        if field in claimed:
            name = quoted(field.attribute.name)
            raise InputError(f"{place}: the header has {name} more than once; rename one")
        claimed.add(field)
    for field in fields:
        if not (field.is_optional or field in claimed):
            name, others = (
                field.attribute.name,
                [n for n, f in zip(names, named, strict=True) if not f],
            )
            raise InputError(
                f"{place}: the header has no column {quoted(name)}{did_you_mean(name, others)};"
                " add it, or give its column that name"
            )
