"""The names of the columns that the query reads and adds."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count

from c45py.data.schema import Attribute, Schema
from c45py.errors import InputError, quoted
from c45py.export.sql.dialects.dialect import Dialect


def heading(attribute: Attribute) -> str:
    return attribute.reading.column or attribute.name


def headings(schema: Schema, needed: Iterable[int], dialect: Dialect) -> dict[object, list[str]]:
    """Of the whole table, by their keys. Those that are needed must have no rival."""
    alike: dict[object, list[str]] = {}
    for name in (heading(each) for each in schema.attributes if not each.formula):
        alike.setdefault(dialect.name_key(name), []).append(name)
    for number in needed:
        if len(rivals := alike[dialect.name_key(heading(schema.attributes[number]))]) > 1:
            raise InputError(
                f"{dialect.name} cannot tell the attributes {quoted(rivals[0])} and"
                f" {quoted(rivals[1])} apart; rename one and build the classifier again, or use"
                " --to python"
            )
    return alike


def added_names(
    usual: Sequence[str], taken: Iterable[object], dialect: Dialect, warn: Callable[[str], None]
) -> list[str]:
    """A name that is taken gets a trailing _, or a leading one if it is cut short."""
    keys, names = set(taken), []
    for wanted in usual:
        fitted = dialect.fitted_name(wanted)
        has_room = dialect.fitted_name(fitted + "_" * len(keys)).endswith("_" * len(keys))
        marked = (fitted + "_" * n if has_room else "_" * n + fitted for n in count())
        name = next(n for n in map(dialect.fitted_name, marked) if dialect.name_key(n) not in keys)
        if name != wanted:
            reason = "is taken" if fitted == wanted else f"does not suit {dialect.name}"
            warn(f"the name {quoted(wanted)} {reason}, so the added column is {quoted(name)}")
        keys.add(dialect.name_key(name))
        names.append(name)
    return names
