"""Settles, from a file's first rows, what its columns' readings leave open."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain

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
FEWEST_TO_OVERRULE, LEAST_SHARE_TO_OVERRULE = 5, 0.05  # of the distinct tokens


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


def _may_be_strays(is_telling: list[bool], is_harmless: bool) -> bool:
    """Whether too few tokens show a notation for it to overrule a reading.

    One mistyped 12.5 must not turn every 3.000 into three. It `is_harmless` only if the whole file
    has been seen to have nothing that could be read either way.
    """
    count, fewest = sum(is_telling), 1 if is_harmless else FEWEST_TO_OVERRULE
    return count < max(fewest, LEAST_SHARE_TO_OVERRULE * len(is_telling))


def settle_dates(
    field: Field, tokens: Iterable[str], may_reorder: bool, is_whole: bool = False
) -> None:
    if field.reading.dates and not may_reorder:
        return
    orders = [form_of(unquoted(token))[0] & EITHER_ORDER for token in tokens]
    is_telling = [order in DATE_ORDERS for order in orders]
    is_harmless = is_whole and EITHER_ORDER not in orders
    if not (field.reading.dates and _may_be_strays(is_telling, is_harmless)):
        field.reading = field.reading._replace(dates=order_shown(orders) or field.reading.dates)


def settle_numbers(
    samples: Mapping[Field, Mapping[str, object]],
    separator: str,
    usual_separator: str,
    is_table: bool,
    is_whole: bool,
    warn: Callable[[str], None],
) -> None:
    """`samples` has some tokens of each field, with where they stand; all, if it `is_whole`.

    A reading decides whatever could be read either way. It gives way only to enough numbers that
    cannot have its mark, or to a new separator that does not go with it.
    """
    numerals = {
        field: {unquoted(token): form_of(unquoted(token)) for token in tokens}
        for field, tokens in samples.items()
        if field.attribute.kind is Kind.CONTINUOUS
    }
    forms = {f: [form for form, _, _ in found.values()] for f, found in numerals.items()}
    shown = {field: mark_shown(forms[field]) for field in numerals}
    on_record = unanimous(field.reading.decimal for field in numerals)
    ruled_out = "" if separator == usual_separator else {",": ",", ";": "."}.get(separator)
    dissenting = [
        field
        for field, mark in shown.items()
        if mark and (field.reading.decimal or on_record) not in ("", mark, ruled_out)
    ]
    is_telling = [form & NUMBER in MARKS for field in dissenting for form in forms[field]]
    if _may_be_strays(is_telling, is_whole and not any(map(is_ambiguous, chain(*forms.values())))):
        shown |= dict.fromkeys(dissenting, "")  # so the reading stands, and refuses them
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
            place = next(at for token, at in samples[field].items() if unquoted(token) == doubtful)
            raise InputError(
                f"{place}: attribute {quoted(field.attribute.name)}: {quoted(doubtful)}"
                f" {field.complaint(doubtful)}"
            )
    if of_file and on_record not in ("", of_file) and (is_table or dissenting):
        warn(f"read {MARK_NAMES[of_file]}, where the training cases had {MARK_NAMES[on_record]}")
