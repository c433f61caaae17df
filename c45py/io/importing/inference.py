"""Decides what each column of a table is, as a person would say."""

import re
from collections import Counter
from collections.abc import Sequence

from c45py.data.schema import MOST_VALUES, NUMERIC_KINDS, Attribute, Kind
from c45py.errors import InputError, counted, quoted
from c45py.io.importing import column_names as names
from c45py.io.importing.categories import discrete, share_of_codes
from c45py.io.importing.codes import FEW_VALUES, FEWEST_IDS, counts_rows, is_code, is_mixed_code
from c45py.io.importing.column import Decision, ImportedColumn
from c45py.io.importing.numbers import (
    TYPED,
    WHOLE,
    Conventions,
    kind_of,
    numeric,
    shown_by,
    unit_key,
)
from c45py.io.importing.profile import Entry

MOST_CLASSES_GUESSED = 30
LONGEST_LABEL = 100  # characters, on average
A_DATE = re.compile(r"(\d\d?[-/.]\w{1,3}[-/.]\d\d(\d\d)?|\d{4}-\d\d-\d\d)([ T].*)?")
WORDS_LIKE_MARKERS = ("Na", "Nan")
A_CODE = re.compile(r"[^\W\d]*[-_ #/]?[\w-]*\d[\w-]*")
A_PERIOD = re.compile(r"(?i)\d{4}-?[qmw]\d\d?|\d\d?[a-z]{3}\d{2,4}|\d{8}t\d+z?|\d+年.*")
NEARLY_ALL = 0.9
IDENTIFIES = "identifies the rows"


class Inference:
    def __init__(self, columns: Sequence[ImportedColumn], given: Conventions) -> None:
        self.given, self.usual = given, shown_by(columns)
        # In a column of numbers, NA can only mean unknown, and so shows what the table means by it.
        self.na_is_a_marker = any(
            column.n_numerals > column.n_words and any(e.text == "NA" for e in column.unknown)
            for column in columns
        )

    def decide(
        self, column: ImportedColumn, asked: str | None, declared: Attribute | None, is_index: bool
    ) -> Decision:
        if asked:
            if Kind(asked) in NUMERIC_KINDS:
                return numeric(column, Kind(asked), self.given, self.usual, "as asked")
            if Kind(asked) is Kind.DISCRETE:
                return self._discrete(column, "as asked", True, declared)
            return column.discarded(Kind(asked), "as asked")
        if declared and declared.kind is Kind.IGNORE:
            return column.discarded(Kind.IGNORE, "holds no single values")
        if not (column.n_numerals or column.n_words or (declared and declared.values)):
            return column.discarded(Kind.IGNORE, "empty")
        kinds = Counter[Kind | None]()
        for style in column.styles:
            kinds[kind_of(style)] += style.n_cells
        kind, count = max(kinds.items(), key=lambda pair: pair[1], default=(None, 0))
        share = count / max(1, column.n_numerals + column.n_words)
        # Figures that are no numerals, such as 12.50-, are likelier to be misfits than categories.
        has_figures = all(re.fullmatch(r"\W*\d[\d\W]*", e.text) for e in column.words[:100])
        is_many = has_figures and len(column.words) > FEW_VALUES
        is_quantity = kind is not None and share > (0.2 if is_many else 0.5)
        is_whole = all(style.form & WHOLE and not style.unit for style in column.styles)
        if is_index and (is_whole or not is_quantity):
            return column.discarded(Kind.LABEL, "a row index")
        if names.names_an_id(column.name) and (is_whole or not is_quantity):
            column.require_texts()
            if len(column.values) >= min(FEWEST_IDS, max(2, column.n_numerals + column.n_words)):
                return column.discarded(Kind.LABEL, "named like an ID")
            return self._categories(column, declared)
        if declared and declared.is_numeric and (column.words or not is_quantity):
            return numeric(column, declared.kind, self.given, self.usual)
        if kind and is_quantity and not (declared and declared.values):
            return self._quantity(column, kind, share, is_whole) or self._categories(column, None)
        return self._categories(column, declared)

    def _quantity(
        self, column: ImportedColumn, kind: Kind, share: float, is_whole: bool
    ) -> Decision | None:
        """None if the numerals are really codes or categories."""
        counts = column.profile.counts
        if kind is Kind.CONTINUOUS:
            units = {unit_key(style.unit) for style in column.styles}
            if share < 1 or len(units - {""}) > 1:
                column.require_texts()
                if is_mixed_code(column, share, units):
                    return None
            if is_whole and not column.words:
                if counts_rows(column):
                    return column.discarded(Kind.LABEL, IDENTIFIES)
                if is_code(column):
                    return None
        if kind is Kind.TIME and column.words:
            column.require_texts()
            if len(column.values) <= FEW_VALUES and all(":" in e.text for e in column.words):
                return None
        _refuse_month_and_year(column)
        decision = numeric(column, kind, self.given, self.usual)
        is_partial_weight = column.name == "case weight" and column.unknown
        if counts.least == counts.greatest and not (column.not_applicable or is_partial_weight):
            return column.discarded(Kind.IGNORE, "constant")
        return decision

    def _categories(self, column: ImportedColumn, declared: Attribute | None) -> Decision:
        if declared and declared.values:
            return self._discrete(column, "as declared", False, declared)
        column.require_texts()
        count, n_cells = len(column.values), sum(entry.n_cells for entry in column.values)
        dates = [entry for entry in column.words[:200] if A_DATE.fullmatch(entry.text)]
        if 2 * len(dates) > len(column.values[:200]) and count > FEW_VALUES:
            raise column.error(
                dates[0],
                f"is not a valid date; write it as YYYY-MM-DD, with any zone as +HH:MM,"
                f" or give {column.option('ignore')}",
            )
        is_brief = sum(len(entry.text) for entry in column.values) < LONGEST_LABEL * count
        if count >= FEWEST_IDS and count >= 0.95 * n_cells and is_brief:
            return column.discarded(Kind.LABEL, IDENTIFIES, _unread_quantity(column))
        if count > MOST_VALUES or count > max(50, n_cells / 2):
            reason = f"free text with {counted(count, 'value')}"
            return column.discarded(Kind.IGNORE, reason, _unread_quantity(column))
        decision = self._discrete(column, "codes" * all(e.text.isdigit() for e in column.values))
        if len(decision.attribute.values) == 1 and not column.not_applicable:
            return column.discarded(Kind.IGNORE, "constant")
        return decision

    def _discrete(
        self,
        column: ImportedColumn,
        reason: str,
        is_exact: bool = False,
        declared: Attribute | None = None,
    ) -> Decision:
        column.require_texts()
        listed = declared.values if declared else ()
        kept = [entry for entry in column.unknown if entry.text in listed and entry.text != "?"]
        kept += [
            e
            for e in column.unknown
            if e.text in WORDS_LIKE_MARKERS and e not in kept and e.text not in column.markers
        ]
        warning = ""
        if (na := _plain_na(column)) and "NA" not in listed:
            if is_exact or share_of_codes(column.values) == 1:
                kept.append(na)
            elif not self._is_marked_by_na(column) and column.n_words > column.n_numerals:
                kept.append(na)
                warning = "kept 'NA' as a value; give --unknown NA if it means unknown"
        column.values += kept
        column.unknown = [entry for entry in column.unknown if entry not in kept]
        decision = discrete(column, reason, is_exact, declared)
        return decision._replace(warning=warning or decision.warning)

    def _is_marked_by_na(self, column: ImportedColumn) -> bool:
        """A rare word, such as Other, among codes leaves it in doubt."""
        return self.na_is_a_marker and share_of_codes(column.values) < NEARLY_ALL

    def decide_target(
        self, column: ImportedColumn, is_cut: bool, is_exact: bool, declared: Attribute | None
    ) -> Decision:
        if is_cut:
            return numeric(column, Kind.CONTINUOUS, self.given, self.usual, "the target")
        listed = declared.values if declared else ()
        column.values += [entry for entry in column.not_applicable if entry.text in listed]
        na = _plain_na(column)
        is_value = is_exact or "NA" in listed or share_of_codes(column.values) == 1
        is_settled = is_value or self._is_marked_by_na(column)
        if na and not is_settled and column.n_words > column.n_numerals:
            raise column.error(
                na,
                "could be a class or mean unknown; say which with --keep-value NA or --unknown NA",
            )
        count = len(column.values)
        if count > MOST_CLASSES_GUESSED and not (column.words or is_exact or listed):
            raise InputError(
                f"the target {quoted(column.name)} has too many different numbers for classes; cut"
                f" it, as with --cuts 10,20, or give {column.option('discrete')}"
            )
        decision = self._discrete(column, "the target", is_exact, declared)
        if len(decision.attribute.values) < 2:
            raise InputError(f"the target {quoted(column.name)} needs at least two values")
        return decision


def _unread_quantity(column: ImportedColumn) -> str:
    """A warning, if what is taken for text may be numbers or dates in a form that is not read."""

    def is_likely(text: str) -> bool:
        has_digits = 6 * sum(map(str.isdigit, text)) >= len(text)
        return bool(A_PERIOD.fullmatch(text)) or (has_digits and not A_CODE.fullmatch(text))

    sample = [entry.text for entry in column.values[:100]]
    if sum(map(is_likely, sample)) < 0.8 * len(sample):
        return ""
    return (
        f"not learnt from, since {quoted(sample[0])} is not read as a number or date; if it is one,"
        " write the column plainly"
    )


def _refuse_month_and_year(column: ImportedColumn) -> None:
    pattern = re.compile(r"(0?[1-9]|1[0-2])\.(19|20)\d\d")
    if all(pattern.fullmatch(s.example) and not s.form & TYPED for s in column.styles):
        column.require_texts()
        if len(column.values) > 3 and all(pattern.fullmatch(e.text) for e in column.values):
            raise column.error(
                column.values[0],
                f"may be a month and year; write it as MM/YYYY, or give"
                f" {column.option('continuous')}",
            )


def _plain_na(column: ImportedColumn) -> Entry | None:
    """Unless the user has said what it means."""
    return next((e for e in column.unknown if e.text == "NA" and "NA" not in column.markers), None)
