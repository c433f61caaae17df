"""The values of a discrete column, and which spellings stand for one value."""

import re
from collections.abc import Iterable, Sequence

from c45py.data.schema import MOST_VALUES, Attribute, Kind
from c45py.errors import counted, quoted
from c45py.io.fields import bare, folded, tidied
from c45py.io.importing.column import Decision, ImportedColumn
from c45py.io.importing.profile import Entry

LONGEST_VALUE = 999  # bytes; C5.0 reads no more
# NO by itself may be Norway.
TRUTH_WORDS = ({"TRUE", "FALSE"}, {"TRUE"}, {"FALSE"}, {"YES", "NO"}, {"YES"})
SHORT_WORDS = ("no", "on", "off", "ok")


def _is_only_a_matter_of_style(spellings: Sequence[str]) -> bool:
    """As in Basic and BASIC, but not in AA and Aa, or mW and MW."""
    word = folded(spellings[0])
    letters = [character for character in word if character.isalpha()]
    is_genotype = re.fullmatch(r"(([a-z])\2)+", word)
    return word in SHORT_WORDS or (len(set(letters)) > 2 and not is_genotype)


def _merged(entries: Iterable[Entry], is_exact: bool) -> tuple[dict[str, str], list[str]]:
    """The commonest spelling for each; and some that differ in case, if those are kept apart."""
    counts: dict[str, int] = {}
    for entry in entries:
        counts[tidied(entry.text)] = counts.get(tidied(entry.text), 0) + entry.n_cells
    groups: dict[str, list[str]] = {}
    for text in sorted(counts, key=lambda text: -counts[text]):
        groups.setdefault(bare(folded(text)), []).append(text)
    cased = (g for g in groups.values() if len({bare(t) for t in g}) > 1 and g[0].isascii())
    apart = next((group for group in cased if not _is_only_a_matter_of_style(group)), [])
    if is_exact or apart:
        return {text: text for text in counts}, apart
    return {text: group[0] for group in groups.values() for text in group}, []


def share_of_codes(entries: Sequence[Entry]) -> float:
    """Among such values, NA is Namibia or North America. Truth values are no codes."""
    if {entry.text for entry in entries} in TRUTH_WORDS:
        return 0
    n_codes = sum(entry.n_cells for entry in entries if re.fullmatch("[A-Z]{2,5}", entry.text))
    return n_codes / max(1, sum(entry.n_cells for entry in entries))


def discrete(
    column: ImportedColumn,
    reason: str = "",
    is_exact: bool = False,
    declared: Attribute | None = None,
) -> Decision:
    """With `is_exact`, no spellings are merged that can be told apart."""
    column.require_texts()
    entries = column.values
    usual, apart = _merged(entries, is_exact or bool(declared))
    listed = [tidied(value) for value in declared.values] if declared else []
    values = [value for value in dict.fromkeys(listed) if value not in ("?", "", *column.markers)]
    values += sorted(set(usual.values()).difference(values), key=value_order)
    if len(values) > MOST_VALUES or column.profile.counts.n_unlisted:
        fault = f"is one of over {MOST_VALUES} values; give {column.option('ignore')}"
        raise column.error(entries[-1], fault)
    for entry in (entry for entry in entries if len(entry.text.encode()) > LONGEST_VALUE):
        raise column.error(entry, f"is too long for a category; give {column.option('ignore')}")
    if not values:
        return column.discarded(Kind.IGNORE, "empty")
    spellings = {e.text: usual[tidied(e.text)] for e in entries if usual[tidied(e.text)] != e.text}
    keys = {folded(value) for value in values}
    # Markers that look like a value, as null does beside a kept NULL, must be spelt out.
    markers = [entry.text for entry in column.unknown if folded(entry.text) in keys]
    reading = column.reading()
    reading = reading._replace(
        unknown=tuple(dict.fromkeys([*reading.unknown, *markers])),
        spellings=tuple(spellings.items()),
        exact=bool(apart),
    )
    is_ordered = bool(declared and declared.ordered and len(values) > 2)
    attribute = Attribute(column.name, Kind.DISCRETE, tuple(values), is_ordered, reading=reading)
    if n_merged := len(set(usual)) - len(set(usual.values())):
        reason = ", ".join(filter(None, [reason, f"{counted(n_merged, 'spelling')} merged"]))
    warning = ""
    if apart and not (is_exact or declared):
        warning = (
            f"kept {quoted(apart[0])} and {quoted(apart[1])} apart, since letter case may be their"
            " meaning; if it is not, write them alike"
        )
    return Decision(attribute, reason, warning)


def value_order(value: str) -> tuple[bool, str]:
    return not value.isdigit(), value.zfill(20) if value.isdigit() else value
