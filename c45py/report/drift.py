"""Departures from the training cases as warnings, as a table and as JSON."""

import math

from c45py.data.schema import Schema
from c45py.errors import first_few, quoted
from c45py.evaluate.drift import Change, Departure, Fault, root_causes
from c45py.report.conditions import value_record
from c45py.report.plain_tables import UNDEFINED, Table
from c45py.report.presenter import Record

MOST_WARNINGS = 5
LEAST_RESCALING = 2.0
CLOSE = 0.25  # of the distance between two columns' medians


def drift_warnings(departures: list[Departure], schema: Schema) -> list[str]:
    """One for each gross departure, with its likely cause."""
    gross = root_causes(departures, schema)
    messages = [_warning(each, gross) for each in gross[:MOST_WARNINGS]]
    if others := [quoted(each.name) for each in gross[MOST_WARNINGS:]]:
        shown = first_few(others, MOST_WARNINGS, str)
        messages.append(f"also unlike the training cases: {shown}")
    return messages


def _warning(departure: Departure, gross: list[Departure]) -> str:
    unknown, outside, median = departure.unknown, departure.out_of_range, departure.median
    subject = f"column {quoted(departure.name)}"
    if departure.fault is Fault.UNKNOWNS:
        cause = "it may have arrived blank, or with another column's values"
        if unknown.batch < unknown.training:
            cause = "its blanks may have been filled in"
        return f"{subject} is unknown in {_against(unknown)}; {cause}"
    finding = f"has {departure.distance:.0%} of its values shifted"
    if outside and departure.fault is Fault.RANGE:
        finding = f"is out of its usual range in {_against(outside, 'its nonzero values')}"
    elif departure.most_changed:
        category, shares = departure.most_changed
        finding = f"is {quoted(category)} in {_against(shares)}"
    if departure.attribute is None:
        cause = "that may follow from the columns" if len(gross) > 1 else "the cases have changed"
        return f"the predicted class {finding}; {cause}"
    if median:
        finding += (
            f", and its median is about {_rough(median.batch)} instead of {_rough(median.training)}"
        )
    return f"{subject} {finding}; {_cause(departure, gross)}"


def _rough(number: float) -> str:
    return f"{float(f'{number:.3g}'):.12g}"


def _against(shares: Change[float], whole: str = "the cases") -> str:
    return f"{shares.batch:.0%} of {whole} ({shares.training:.0%} in training)"


def _cause(departure: Departure, gross: list[Departure]) -> str:
    if median := departure.median:
        for other in gross:
            if other is not departure and other.median and _are_crossed(median, other.median):
                return f"it may have been swapped with {quoted(other.name)}"
        ratio = median.batch / median.training if median.training else 0
        if ratio > 0 and abs(math.log(ratio)) > math.log(LEAST_RESCALING):
            return "it may be in other units, or be another column"
    return "it may be another column or a default value, or the cases have changed"


def _are_crossed(one: Change[float], other: Change[float]) -> bool:
    margin = CLOSE * abs(one.training - other.training)
    pairs = (one.batch, other.training), (other.batch, one.training)
    return all(abs(now - usual) < min(margin, abs(usual) / 2) for now, usual in pairs)


def drift_table(departures: list[Departure]) -> Table:
    def shares(change: Change[float] | None) -> str:
        return f"{change.batch:.1%} ({change.training:.1%})" if change else UNDEFINED

    note = (
        "These cases, with the training cases in brackets. Shifted is the share of the known values"
        " that would have to change for the two to match. Gross departures are marked."
    )
    rows = [
        [
            "(predicted class)" if each.attribute is None else each.name,
            shares(None if each.attribute is None else each.unknown),
            shares(each.out_of_range),
            UNDEFINED if each.distance is None else f"{each.distance:.1%}",
        ]
        for each in departures
    ]
    marks = {place: "gross" for place, each in enumerate(departures) if each.is_gross}
    headings = ["attribute", "unknown", "out of range", "shifted"]
    return Table("drift", "Drift", note, headings, rows, marks)


def drift_record(departures: list[Departure], schema: Schema) -> Record:
    *attributes, classes = departures
    return {
        "gross": any(each.is_gross for each in departures),
        "attributes": [_attribute_record(each, schema) for each in attributes],
        "predicted": _record(classes),
    }


def _attribute_record(departure: Departure, schema: Schema) -> Record:
    number, outside, median = departure.attribute, departure.out_of_range, departure.median
    assert number is not None
    return {
        "attribute": departure.name,
        "unknown": departure.unknown._asdict(),
        "out_of_range": outside and outside._asdict(),
        "median": median
        and {key: value_record(schema, number, it) for key, it in median._asdict().items()},
    } | _record(departure)


def _record(departure: Departure) -> Record:
    changed = departure.most_changed
    return {
        "distance": departure.distance,
        "most_changed": changed and {"value": changed[0]} | changed[1]._asdict(),
        "gross": departure.is_gross,
        "fault": departure.fault,
    }
