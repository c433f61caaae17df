"""The reading of a column of numbers, dates or times."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from c45py._kernels.parse.forms import Form
from c45py.data.schema import Attribute, Kind
from c45py.errors import InputError, quoted
from c45py.io.fields import EITHER_ORDER, NUMBER, Field
from c45py.io.importing.column import Decision, ImportedColumn
from c45py.io.importing.profile import Entry, Style
from c45py.io.notation import DATE_ORDERS, HAS_MARK, MARKS, are_too_few, is_ambiguous, unanimous

CURRENCY = re.compile(
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫฿₦₱]|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|BRL|MXN|ZAR|SGD|HKD|KRW|RUB|TRY|AED|SAR|ILS|THB|IDR|MYR|PHP|NGN|KES|ARS|CLP|COP|Rs|kr|zł"
)
MULTIPLIER = re.compile(r"(?i)\W*(k|m|mm|mn|mio|b|bn|t|thousand|million|billion)")
FEATURES = {
    Form.PARENTHESES: "parentheses",
    Form.MONTH_NAME: "month names",
    Form.NO_DAY: "no day",
    Form.SHORT_YEAR: "two-digit years",
    Form.MERIDIEM: "AM/PM",
    Form.ZONE: "zones",
    Form.ORNATE: "weekdays or ordinals",
    Form.SUBSECOND: "fractions of a second",
}
DATED, CLOCKED, TYPED = int(Form.DATED), int(Form.CLOCKED), int(Form.TYPED)
PREFIXED, SPACED, WHOLE = int(Form.PREFIXED), int(Form.SPACED), int(Form.WHOLE)
GROUP_MARKS = {".": int(Form.HAS_COMMA | SPACED), ",": int(Form.HAS_POINT | SPACED), "": SPACED}
SECONDS_PER_YEAR = 365.2425 * 86_400
ANY_FEATURE = sum(FEATURES)


class Conventions(NamedTuple):
    """For columns that do not show their own."""

    decimal: str = ""
    dates: str = ""


def kind_of(style: Style) -> Kind | None:
    """None for what only looks like a number with a unit, such as Z123."""
    if style.form & NUMBER:
        is_code = style.form & PREFIXED and not CURRENCY.match(style.unit)
        return None if is_code else Kind.CONTINUOUS
    return Kind.TIMESTAMP if style.form & DATED else Kind.TIME


def unit_key(unit: str) -> str:
    """The same for `Year` and `years`, but not for `mW` and `MW`."""
    return (
        unit.casefold().removesuffix("s")
        if len(unit) > 3
        else unit[:1].replace("K", "k") + unit[1:].lower()
    )


def _votes(styles: Iterable[Style], notations: Mapping[int, str]) -> Counter[str]:
    """The cells that fit only one of the notations, by which."""
    votes = Counter[str]()
    for style in styles:
        votes[notations.get(style.form & sum(notations), "")] += style.n_cells
    del votes[""]
    return votes


def _marks(styles: Sequence[Style]) -> Counter[str]:
    """The votes for each decimal mark, but for any that may be slips. 1,250,000 is none."""
    n_doubtful = sum(style.n_cells for style in styles if is_ambiguous(style.form))
    grouped = (s for s in styles if s.form & GROUP_MARKS[MARKS.get(s.form & NUMBER, "")])
    sure, votes = _votes(grouped, MARKS), _votes(styles, MARKS)
    return Counter({m: n for m, n in votes.items() if m in sure or not are_too_few(n, n_doubtful)})


def _orders(styles: Sequence[Style]) -> Counter[str]:
    """Likewise for each order of dates."""
    n_doubtful = sum(s.n_cells for s in styles if s.form & EITHER_ORDER == EITHER_ORDER)
    votes = _votes(styles, DATE_ORDERS)
    return Counter({order: n for order, n in votes.items() if not are_too_few(n, n_doubtful)})


def shown_by(columns: Iterable[ImportedColumn]) -> Conventions:
    """A column of mostly words, such as addresses, shows nothing."""
    styles = [s for c in columns if c.n_numerals > c.n_words for s in c.styles if kind_of(s)]
    return Conventions(unanimous(_marks(styles)), unanimous(_orders(styles)))


def numeric(
    column: ImportedColumn, kind: Kind, given: Conventions, usual: Conventions, reason: str = ""
) -> Decision:
    """A timestamp becomes a date if no time is given, unless there is a `reason` for it."""
    reading, forms = column.reading(), [style.form for style in column.styles]
    seen, warning = 0, ""
    for form in forms:
        seen |= form
    features = (
        [name for form, name in FEATURES.items() if seen & form] if seen & ANY_FEATURE else []
    )
    features += ["odd characters"] * column.has_odd_characters
    if kind is Kind.CONTINUOUS:
        for style in (style for style in column.styles if style.unit and not kind_of(style)):
            raise _misfit(column, style, style.example, Attribute(column.name, kind))
        mark = _decimal_mark(column, given, usual) if seen & HAS_MARK else ""
        features = ["thousands"] * bool(seen & GROUP_MARKS[mark]) + features
        reading = reading._replace(decimal=mark, units=_units(column))
    elif seen & EITHER_ORDER:
        order, warning = _date_order(column, given, usual)
        reading = reading._replace(dates=order)
    if kind is Kind.TIMESTAMP and not (reason or seen & Form.PAST_MIDNIGHT):
        kind = Kind.DATE
    attribute = Attribute(column.name, kind, reading=reading._replace(features=tuple(features)))
    for word in column.words[:1]:
        raise _misfit(column, word, word.text, attribute)
    return Decision(attribute, reason, warning)


def _misfit(
    column: ImportedColumn, cell: Entry | Style, text: str, attribute: Attribute
) -> InputError:
    fault = Field(0, attribute, False, 0).complaint(text).partition(";")[0]
    return column.error(
        cell,
        f"{fault}; correct it, give --unknown {quoted(text)} if it means unknown,"
        f" or give {column.option('discrete')}",
    )


def _decimal_mark(column: ImportedColumn, given: Conventions, usual: Conventions) -> str:
    styles, separator = column.styles, column.table.settings.separator
    votes, has_comma = _marks(styles), "," in _votes(styles, MARKS)
    if mark := given.decimal or max(votes, key=votes.__getitem__, default=usual.decimal):
        return mark
    for style in (style for style in styles if is_ambiguous(style.form)):
        # Between semicolons, 1.200 in a column that also has 900 may well mean 1200.
        has_whole = any(not other.form & HAS_MARK and len(other.example) == 3 for other in styles)
        if style.form & Form.HAS_COMMA or has_comma or (separator == ";" and has_whole):
            raise column.error(
                style,
                "could have a decimal mark or a thousands separator; say which with --decimal point"
                " or --decimal comma",
            )
    return "."


def _date_order(column: ImportedColumn, given: Conventions, usual: Conventions) -> tuple[str, str]:
    """With any warning."""
    if given.dates:
        return given.dates, ""
    styles = [style for style in column.styles if style.form & EITHER_ORDER]
    sure = [style for style in styles if style.form & EITHER_ORDER != EITHER_ORDER]
    if order := unanimous(_votes(sure, DATE_ORDERS)):
        if styles[0].form & Form.SHORT_YEAR:
            _refuse_year_first(column, styles[0])
        if _orders(styles):
            return order, ""
        if usual.dates:
            return usual.dates, ""
        return order, (
            f"read the dates {order}, on the strength of {quoted(sure[0].example)} on"
            f" {column.table.unit} {sure[0].line}; --day-first or --month-first says which"
        )
    if sure:
        other = next(s for s in sure if s.form & EITHER_ORDER != sure[0].form & EITHER_ORDER)
        raise column.error(
            other,
            f"has its day and month the other way round from "
            f"{quoted(sure[0].example)}; write the dates in one way",
        )
    if not usual.dates:
        raise column.error(
            styles[0],
            "could be day first or month first; say which with --day-first or --month-first",
        )
    return usual.dates, ""


def _refuse_year_first(column: ImportedColumn, style: Style) -> None:
    """Read with the year last, dates such as 24-01-31 are spread over the years 2001 to 2031."""
    counts = column.profile.counts
    first, last = (seconds / SECONDS_PER_YEAR for seconds in (counts.least, counts.greatest))
    if (
        first > 2000.5
        and last < 2032
        and (last - first > 20 or last > datetime.date.today().year + 1)
    ):
        raise column.error(
            style,
            "may have the year first; write it with four digits, or give --day-first or"
            " --month-first",
        )


def _units(column: ImportedColumn) -> tuple[str, ...]:
    """A bare number is taken to have the unit of the others, where that could not mislead."""
    counts = Counter[str]()
    for style in column.styles:
        is_zero = (
            not style.unit and re.fullmatch(r"0([.,]0*)?", style.example) and style.n_cells == 1
        )
        counts[unit_key(style.unit)] += 0 if is_zero else style.n_cells
    units = [key for key, _ in counts.most_common() if key]
    if not units:
        return ()
    first = next(style for style in column.styles if unit_key(style.unit) == units[0])
    is_scaled = units[0] == "%" or MULTIPLIER.fullmatch(units[0])
    may_be_bare = not is_scaled and (
        CURRENCY.fullmatch(first.unit) or counts[""] < counts[units[0]]
    )
    allowed = {units[0], *[""] * bool(may_be_bare or not counts[""])}
    for style in (style for style in column.styles if unit_key(style.unit) not in allowed):
        odd, usual = (
            (style, first) if counts[""] <= counts[units[0]] or style.unit else (first, style)
        )
        raise column.error(
            odd,
            f"is in other units than {quoted(usual.example)} on {column.table.unit} {usual.line};"
            f" write the numbers in one way, or give {column.option('discrete')}",
        )
    return tuple(dict.fromkeys(style.unit for style in column.styles if style.unit))
