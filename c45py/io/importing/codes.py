"""Tells numerals that only name things from those that measure them."""

import re

from c45py._kernels.parse.forms import Form
from c45py.data.schema import MOST_VALUES
from c45py.io.importing import column_names as names
from c45py.io.importing.column import ImportedColumn
from c45py.io.importing.numbers import WHOLE, kind_of

FEWEST_IDS = 10
FEW_VALUES = 12
LONG_COUNT = 1000  # so many consecutive numbers are a count of rows, wherever they start
LONGEST_EXACT = 1e15  # a whole number beyond it is a code, such as a card's
PADDED = int(Form.PADDED)


def is_mixed_code(column: ImportedColumn, share: float, units: set[str]) -> bool:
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


def counts_rows(column: ImportedColumn) -> bool:
    counts, size = column.profile.counts, column.n_numerals
    if size < FEWEST_IDS or names.names_a_quantity(column.name):
        return False
    if names.may_name_an_id(column.name):
        column.require_texts()
        n_listed = sum(entry.n_cells for entry in column.values)
        is_distinct = len(column.values) >= min(0.9 * n_listed, MOST_VALUES)
        if is_distinct or (counts.least >= LONG_COUNT and len(column.values) >= FEWEST_IDS):
            return True
    span = counts.greatest - counts.least + 1
    is_shuffled = span == size and counts.total == size * (counts.least + counts.greatest) / 2
    is_dense = is_shuffled or (counts.n_rises == size and span <= 1.25 * size)
    starts_round = re.fullmatch(r"[01]|[1-9]00+[01]", f"{counts.least:.0f}")
    return is_dense and bool(starts_round or size >= LONG_COUNT)


def is_code(column: ImportedColumn) -> bool:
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
