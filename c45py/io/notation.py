"""Settles, from a file's first rows, what its columns' readings leave open."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from c45py._kernels.parse.forms import Form
from c45py._kernels.parse.numerals import form_of
from c45py.data.readings import DAY_FIRST, MONTH_FIRST
from c45py.data.schema import Kind
from c45py.errors import InputError, quoted
from c45py.io.fields import EITHER_ORDER, NUMBER, Field, unquoted

MARKS: dict[int, str] = {Form.FITS_POINT: ".", Form.FITS_COMMA: ","}
DATE_ORDERS: dict[int, str] = {Form.FITS_DAY_FIRST: DAY_FIRST, Form.FITS_MONTH_FIRST: MONTH_FIRST}
MARK_NAMES = {".": "decimal points", ",": "decimal commas"}
CURRENCY_SIGNS = ("$", "€", "£", "¥")
HAS_MARK = int(Form.HAS_POINT | Form.HAS_COMMA)
FEWEST_TO_OVERRULE, MOST_SETTLED_BY_ONE = 5, 10  # cells

type Cell = tuple[str, object]  # a token, and where it stands


def unanimous(votes: Iterable[str | None]) -> str:
    cast = set(filter(None, votes))
    return cast.pop() if len(cast) == 1 else ""


def mark_shown(forms: Iterable[int]) -> str:
    """The decimal mark of the numbers that fit only one, if they agree."""
    return unanimous(MARKS.get(form & NUMBER) for form in forms)


def order_shown(forms: Iterable[int]) -> str:
    return unanimous(DATE_ORDERS.get(form & EITHER_ORDER) for form in forms)


def is_ambiguous(form: int) -> bool:
    """As 1,200 and 1.200 are."""
    return form & NUMBER == NUMBER and bool(form & HAS_MARK)


def doubtful_point(words: Collection[str]) -> str | None:
    """Between semicolons, 1.200 in a column that also has 900 may well mean 1200."""
    whole = {len(word.lstrip("-")) for word in words if re.fullmatch(r"-?\d+", word)}
    pointed = (word for word in words if re.fullmatch(r"-?[1-9]\d?\d?\.\d\d\d", word))
    return next(pointed, None) if max(whole, default=0) == 3 else None


def are_too_few(n_telling: int, n_doubtful: int) -> bool:
    """Whether the cells that show a notation may be slips, beside those that they would settle.

    One mistyped 12.5 must not turn every 3.000 into three.
    """
    return 0 < n_telling < FEWEST_TO_OVERRULE and n_doubtful > MOST_SETTLED_BY_ONE * n_telling


def _may_overrule(n_telling: int, could_mislead: bool) -> bool:
    """Against a recorded reading, a few cells do only where no other could be misread."""
    return n_telling >= FEWEST_TO_OVERRULE or not could_mislead


def settle_dates(
    field: Field, tokens: Iterable[str], may_reorder: bool, is_whole: bool = False
) -> None:
    if field.reading.dates and not may_reorder:
        return
    orders = [form_of(unquoted(token))[0] & EITHER_ORDER for token in tokens]
    n_telling = sum(order in DATE_ORDERS for order in orders)
    if not field.reading.dates or _may_overrule(n_telling, EITHER_ORDER in orders or not is_whole):
        field.reading = field.reading._replace(dates=order_shown(orders) or field.reading.dates)


def _refusal(field: Field, cells: Sequence[Cell], word: str) -> InputError:
    place = next(at for token, at in cells if unquoted(token) == word)
    name = quoted(field.attribute.name)
    return InputError(f"{place}: attribute {name}: {quoted(word)} {field.complaint(word)}")


def settle_numbers(
    samples: Mapping[Field, Sequence[Cell]],
    separator: str,
    usual_separator: str,
    warn: Callable[[str], None],
    *,
    is_table: bool,
    is_whole: bool,
) -> None:
    """`samples` has each field's first cells; all of them, if it `is_whole`.

    A reading decides whatever could be read either way. It gives way only to enough numbers that
    cannot have its mark, or to a new separator that does not go with it.
    """
    numerals = {
        field: {word: form_of(word) for word in dict.fromkeys(unquoted(t) for t, _ in cells)}
        for field, cells in samples.items()
        if field.attribute.kind is Kind.CONTINUOUS
    }
    shown = {f: mark_shown(form for form, _, _ in found.values()) for f, found in numerals.items()}
    on_record = unanimous(field.reading.decimal for field in numerals)
    ruled_out = "" if separator == usual_separator else {",": ",", ";": "."}.get(separator)
    dissent = [
        (field, unquoted(token))
        for field, mark in shown.items()
        if mark and (field.reading.decimal or on_record) not in ("", mark, ruled_out)
        for token, _ in samples[field]
        if numerals[field][unquoted(token)][0] & NUMBER in MARKS
    ]
    forms = (form for found in numerals.values() for form, _, _ in found.values())
    has_doubtful = bool(dissent) and any(map(is_ambiguous, forms))
    if dissent and not _may_overrule(len(dissent), has_doubtful or not is_whole):
        field, word = dissent[0]
        if has_doubtful:  # even if the model has no use for that column
            field.reading = field.reading._replace(decimal=field.reading.decimal or on_record)
            raise _refusal(field, samples[field], word)
        shown |= {field: "" for field, _ in dissent}  # so the reading stands, and refuses them
    of_file = unanimous(shown.values())
    for field, found in numerals.items():
        recorded = field.reading.decimal or on_record
        mark = shown[field] or (of_file if recorded == on_record else "")
        mark = mark or (recorded if recorded != ruled_out else "")
        doubtful = doubtful_point(found) if separator == ";" else None
        if is_table and recorded == ",":
            doubtful = next((t for t, (form, _, _) in found.items() if is_ambiguous(form)), None)
        units = {unit for _, unit, _ in found.values() if unit}
        if not field.reading.units and len(units) == 1 and min(units) in CURRENCY_SIGNS:
            field.reading = field.reading._replace(units=tuple(units))
        field.reading = field.reading._replace(decimal=mark)
        if doubtful and not mark:
            raise _refusal(field, samples[field], doubtful)
    if of_file and on_record not in ("", of_file) and (is_table or dissent):
        warn(f"read {MARK_NAMES[of_file]}, where the training cases had {MARK_NAMES[on_record]}")
