"""Decides what each column of a table is, as a person would say."""

import re
from collections import Counter
from collections.abc import Sequence

from c45py._kernels.parse.forms import Form
from c45py.data.schema import MOST_VALUES, NUMERIC_KINDS, Attribute, Kind
from c45py.errors import InputError, counted, quoted
from c45py.io.importing import column_names as names
from c45py.io.importing.categories import discrete, is_code_like
from c45py.io.importing.column import Decision, ImportedColumn
from c45py.io.importing.numbers import WHOLE, Conventions, kind_of, numeric, shown_by, unit_key
from c45py.io.importing.profile import Entry

FEWEST_IDS = 10
FEW_VALUES = 12
MOST_CLASSES_GUESSED = 30
LONGEST_LABEL = 100  # characters, on average
LONG_COUNT = 1000  # so many consecutive numbers are a count of rows, wherever they start
LONGEST_EXACT = 1e15  # a whole number beyond it is a code, such as a card's
A_DATE = re.compile(r"(\d\d?[-/.]\w{1,3}[-/.]\d\d(\d\d)?|\d{4}-\d\d-\d\d)([ T].*)?")
IDENTIFIES = "identifies the rows"
PADDED = int(Form.PADDED)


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
        is_quantity = kind is not None and share > 0.5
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
                if _is_mixed_code(column, share, units):
                    return None
            if is_whole and not column.words:
                if _counts_rows(column):
                    return column.discarded(Kind.LABEL, IDENTIFIES)
                if _is_code(column):
                    return None
        decision = numeric(column, kind, self.given, self.usual)
        if counts.least == counts.greatest and not column.not_applicable:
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
                f"is not a valid date; write it as YYYY-MM-DD, or give {column.option('ignore')}",
            )
        is_brief = sum(len(entry.text) for entry in column.values) < LONGEST_LABEL * count
        if count >= FEWEST_IDS and count >= 0.95 * n_cells and is_brief:
            return column.discarded(Kind.LABEL, IDENTIFIES)
        if count > MOST_VALUES or count > max(50, n_cells / 2):
            return column.discarded(Kind.IGNORE, f"free text with {counted(count, 'value')}")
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
        warning = ""
        if (na := _plain_na(column)) and "NA" not in listed:
            if is_exact or is_code_like(column.values):
                kept.append(na)
            elif not self.na_is_a_marker and column.n_words > column.n_numerals:
                kept.append(na)
                warning = "kept 'NA' as a value; give --unknown NA if it means unknown"
        column.values += kept
        column.unknown = [entry for entry in column.unknown if entry not in kept]
        decision = discrete(column, reason, is_exact, declared)
        return decision._replace(warning=warning or decision.warning)

    def decide_target(
        self, column: ImportedColumn, is_cut: bool, is_exact: bool, declared: Attribute | None
    ) -> Decision:
        if is_cut:
            return numeric(column, Kind.CONTINUOUS, self.given, self.usual, "the target")
        listed = declared.values if declared else ()
        column.values += [entry for entry in column.not_applicable if entry.text in listed]
        na = _plain_na(column)
        is_settled = (
            is_exact or "NA" in listed or self.na_is_a_marker or is_code_like(column.values)
        )
        if na and not is_settled and column.n_words > column.n_numerals:
            raise column.error(
                na,
                "could be a class or mean unknown; say which with --keep-value NA or --unknown NA",
            )
        decision = self._discrete(column, "the target", is_exact, declared)
        count = len(decision.attribute.values)
        if count < 2:
            raise InputError(f"the target {quoted(column.name)} needs at least two values")
        if count > MOST_CLASSES_GUESSED and not (column.words or is_exact or listed):
            raise InputError(
                f"the target {quoted(column.name)} has {count} different numbers; cut it into"
                f" classes, as with --cuts 10,20, or give {column.option('discrete')}"
            )
        return decision


def _plain_na(column: ImportedColumn) -> Entry | None:
    """Unless the user has said what it means."""
    return next((e for e in column.unknown if e.text == "NA" and "NA" not in column.markers), None)


def _is_mixed_code(column: ImportedColumn, share: float, units: set[str]) -> bool:
    """As are seats such as 12A, tickets such as PC 17599, and bands such as 1, 2, 3+."""
    words = [entry.text for entry in column.words]
    with_digits = [word for word in words if re.search(r"\d", word)]
    if len(column.values) <= FEW_VALUES:
        return share < 0.8 or len(with_digits) == len(words) or len(units - {""}) > 1
    if not all(style.form & WHOLE for style in column.styles):
        return False
    is_lettered = len(units) > 3 and all(len(unit) <= 2 for unit in units)
    n_codes = len(with_digits) + sum(kind_of(s) is None for s in column.styles if s.unit)
    return is_lettered or (n_codes > 2 * FEW_VALUES and not names.names_a_quantity(column.name))


def _counts_rows(column: ImportedColumn) -> bool:
    counts, size = column.profile.counts, column.n_numerals
    if size < FEWEST_IDS or names.names_a_quantity(column.name):
        return False
    if names.may_name_an_id(column.name):
        column.require_texts()
        n_listed = sum(entry.n_cells for entry in column.values)
        if len(column.values) >= 0.9 * n_listed or len(column.values) > MOST_VALUES:
            return True
    span = counts.greatest - counts.least + 1
    is_shuffled = span == size and counts.total == size * (counts.least + counts.greatest) / 2
    is_dense = is_shuffled or (counts.n_rises == size and span <= 1.25 * size)
    starts_round = re.fullmatch(r"[01]|[1-9]00+[01]", f"{counts.least:.0f}")
    return is_dense and bool(starts_round or size >= LONG_COUNT)


def _is_code(column: ImportedColumn) -> bool:
    """Of whole numbers."""
    if (
        column.profile.counts.greatest > LONGEST_EXACT
        and column.profile.counts.least > LONGEST_EXACT / 1000
    ):
        return True
    if names.names_a_code(column.name):
        return True
    n_padded = sum(style.n_cells for style in column.styles if style.form & PADDED)
    if 10 * n_padded < column.n_numerals or names.names_a_quantity(column.name):
        return False
    column.require_texts()
    return len(column.values) <= FEW_VALUES
