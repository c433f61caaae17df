"""A column while its type is being decided."""

from collections.abc import Collection
from typing import NamedTuple

from c45py.data.readings import Reading
from c45py.data.schema import Attribute, Kind
from c45py.errors import InputError, quoted
from c45py.io.fields import ERROR_CELLS, WORDS_FOR_UNKNOWN, folded
from c45py.io.importing.profile import Entry, Profile, Style
from c45py.io.tables.table import Table


class Decision(NamedTuple):
    attribute: Attribute
    reason: str = ""
    warning: str = ""


class NeedsTexts(Exception):
    """The column may be one of categories, so its numerals must be counted by their text."""


def _with_other_spellings(markers: Collection[str], profile: Profile) -> tuple[str, ...]:
    """N/A means the same in any letter case, and pandas writes -999 as -999.0."""

    def key(text: str) -> str:
        return "N/A" if text.upper() == "N/A" else text.removesuffix(".0")

    keys = set(map(key, markers))
    met = (entry.text for entry in profile.entries if key(entry.text) in keys) if keys else ()
    return (*markers, *keys & {"N/A"}, *met)


class ImportedColumn:
    def __init__(
        self,
        name: str,
        profile: Profile,
        table: Table,
        markers: Collection[str],
        kept: Collection[str],
    ) -> None:
        """The user said that `markers` mean unknown here, and that the `kept` ones do not."""
        self.name, self.profile, self.table = name, profile, table
        self.markers = [m for m in _with_other_spellings(markers, profile) if m not in kept]
        self.kept = kept
        odd = dict(profile.odd_styles())
        self.has_odd_characters = bool(odd)
        styles = [*profile.styles, *odd.values()]
        self.styles = [s for s in styles if not (s.unit and s.example in self.markers)]
        self.unknown: list[Entry] = []
        self.not_applicable: list[Entry] = []
        self.values: list[Entry] = []
        for entry in profile.entries:
            self._group_of(entry.text).append(entry)
        self.words = [entry for entry in self.values if entry.is_word and entry not in odd]
        self.n_numerals = sum(style.n_cells for style in self.styles)
        self.n_words = sum(entry.n_cells for entry in self.words) + profile.counts.n_unlisted

    def _group_of(self, text: str) -> list[Entry]:
        if text in self.markers:
            return self.unknown
        if len(text) > 15 or text in self.kept:
            return self.values
        if (word := folded(text)) in WORDS_FOR_UNKNOWN or word in ERROR_CELLS or text == "NaT":
            return self.unknown
        return self.not_applicable if word == "n/a" else self.values

    def require_texts(self) -> None:
        if self.profile.styles and not self.profile.keeps_numerals:
            raise NeedsTexts

    def reading(self) -> Reading:
        """With the markers that a reader would not know otherwise."""
        unusual = [entry.text for entry in self.unknown if entry.text == "NaT"]
        return Reading(unknown=tuple(dict.fromkeys([*self.markers, *unusual])))

    def discarded(self, kind: Kind, reason: str, warning: str = "") -> Decision:
        return Decision(Attribute(self.name, kind), reason, warning)

    def error(self, cell: Entry | Style, fault: str) -> InputError:
        text = cell.text if isinstance(cell, Entry) else cell.example
        place = self.table.place(cell.line)
        return InputError(f"{place}: column {quoted(self.name)}: {quoted(text)} {fault}")

    def option(self, kind: str) -> str:
        return f"--type {quoted(f'{self.name}={kind}')}"
