"""How a table writes its values. It is decided once, and applied by every reader and export."""

from typing import Any, NamedTuple

DAY_FIRST, MONTH_FIRST = "day first", "month first"
FIFTEEN_DIGITS = 1e-14  # how far a spreadsheet may move a number, as a share of it
DURATIONS = "durations"  # which are read as seconds
# What else a column was seen to have. The readers take them all, but an export may need to know.
FEATURES = (
    "thousands",
    "parentheses",
    "month names",
    "no day",
    "two-digit years",
    "AM/PM",
    "zones",
    "fractions of a second",
    "weekdays or ordinals",
    "odd characters",
    DURATIONS,
)
CHOICES = {"decimal": ("", ".", ","), "dates": ("", DAY_FIRST, MONTH_FIRST), "features": FEATURES}


class Reading(NamedTuple):
    """Of one column."""

    decimal: str = ""  # its mark, if the column showed one
    units: tuple[str, ...] = ()  # the spellings of its one unit
    dates: str = ""  # their order, where the year is last
    features: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # markers besides the usual ones
    spellings: tuple[tuple[str, str], ...] = ()  # each with the value that it stands for
    exact: bool = False  # whether another letter case makes another value
    single: bool = False  # whether its numbers were float32, which a cast may since have widened
    column: str = ""  # its heading, if that is not just the attribute's name


class TableSettings(NamedTuple):
    """Of the table as a whole."""

    separator: str = ""
    header: bool = True
    sheet: str = ""
    encoding: str = ""
    group: str = ""  # the attribute by which cases are kept together, if it is not the label


def as_record(settings: Reading | TableSettings) -> dict[str, Any]:
    """As plain data, without what is left at its default."""
    return {
        name: dict(value) if name == "spellings" else value
        for name, value in settings._asdict().items()
        if value != settings._field_defaults[name]
    }


def from_record[Settings: (Reading, TableSettings)](
    kind: type[Settings], record: dict[str, Any]
) -> Settings:
    """Anything amiss raises ValueError."""
    if strange := record.keys() - kind._fields:
        raise ValueError(f"{min(strange)!r} is none of {', '.join(kind._fields)}")
    return kind(**{n: _checked(n, value, kind._field_defaults[n]) for n, value in record.items()})


def _checked(name: str, value: Any, default: object) -> Any:
    wanted: type = dict if name == "spellings" else list if default == () else type(default)
    if not isinstance(value, wanted):
        raise ValueError(f"{name} must be a {wanted.__name__}")
    given: Any = value
    texts = [given] if wanted is str else [] if wanted is bool else list(given)
    for text in [*texts, *given.values()] if wanted is dict else texts:
        if not isinstance(text, str) or b"\0" in text.encode():
            raise ValueError(f"{name} must hold text")
        if text not in CHOICES.get(name, [text]):
            raise ValueError(f"{name} must be {' or '.join(map(repr, CHOICES[name]))}")
    return tuple(given.items() if wanted is dict else given) if default == () else given
