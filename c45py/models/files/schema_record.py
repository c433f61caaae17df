"""A schema and its costs as plain data. Anything amiss in reading them raises ValueError."""

__lazy_modules__ = ["c45py.data.formula", "c45py.models.files.checks"]

import datetime
from typing import Any

import numpy as np

from c45py.arrays import Singles
from c45py.data.costs import GREATEST_COST, cost_entries, cost_matrix
from c45py.data.formula import FormulaError, Scope, parse_formula
from c45py.data.readings import Reading, TableSettings, as_record, from_record
from c45py.data.schema import (
    MOST_ATTRIBUTES,
    MOST_CLASSES,
    Attribute,
    Kind,
    Listing,
    Schema,
)
from c45py.models.files.checks import ascending_points, figures, place_in, texts

type Record = dict[str, Any]


def schema_record(schema: Schema) -> Record:
    listing = schema.listing
    return {
        "classes": schema.classes,
        "target": schema.target,
        "class_thresholds": schema.class_thresholds,
        "attributes": [_attribute_record(attribute) for attribute in schema.attributes],
        "exact_division": not schema.rounds_division,
        "listing": listing and {"included": listing.included, "of": sorted(listing.attributes)},
    }


def _attribute_record(attribute: Attribute) -> Record:
    if attribute.formula:
        return {"name": attribute.name, "formula": attribute.source}
    record = {"name": attribute.name, "type": attribute.kind.value}
    extras = ("values", "ordered", "most_values")
    return record | {name: value for name in extras if (value := getattr(attribute, name))}


def read_schema(record: Record, date: datetime.date) -> Schema:
    attributes: list[Attribute] = []
    scope = Scope(attributes)
    names = texts([each["name"] for each in record["attributes"]], MOST_ATTRIBUTES)
    for each in record["attributes"]:
        attributes.append(_read_attribute(each, scope))
    classes, cuts = texts(record["classes"], MOST_CLASSES), record["class_thresholds"]
    if not (names and classes) or len(set(names)) < len(names):
        raise ValueError("its classes or attributes are missing or repeated")
    target = None if record["target"] is None else place_in(record["target"], len(names))
    if target is None:
        fits = not cuts
    elif cuts:
        fits = attributes[target].kind is Kind.CONTINUOUS and len(classes) == len(cuts) + 1
    else:
        fits = attributes[target].values == classes
    if not fits or (target is not None and attributes[target].formula):
        raise ValueError("its classes are not those of its target")
    listing = record["listing"] and Listing(
        bool(record["listing"]["included"]),
        frozenset(place_in(number, len(names)) for number in record["listing"]["of"]),
        start=0,
    )
    cuts = ascending_points(cuts)
    return Schema(tuple(attributes), classes, date, target, cuts, listing or None)


def _read_attribute(record: Record, scope: Scope) -> Attribute:
    if "formula" in record:
        try:
            return parse_formula(record["name"], record["formula"], scope, _ignore, _ignore)
        except FormulaError as error:
            raise ValueError(f"a formula is wrong: {error}") from None
    kind, values = Kind(record["type"]), texts(record.get("values", []))
    most_values = place_in(record.get("most_values", 0), 10**16)
    if (kind is Kind.DISCRETE) != bool(values or most_values):
        raise ValueError("an attribute's values do not suit its type")
    is_ordered = bool(record.get("ordered")) and len(values) > 2
    return Attribute(record["name"], kind, values, is_ordered, most_values)


def readings_record(schema: Schema) -> Record:
    attributes, met = schema.attributes, schema.met_not_applicable
    return {
        "table": as_record(schema.table),
        "columns": {a.name: as_record(a.reading) for a in attributes if any(a.reading)},
        "not_applicable": None if met is None else [attributes[n].name for n in sorted(met)],
    }


def with_readings(schema: Schema, record: Record | None) -> Schema:
    """Those that the schema has already, from a .names file that users may edit, come first."""
    if record is None:
        return schema
    columns, names, numbers = record["columns"], record["not_applicable"], schema.numbers
    attributes = tuple(
        a._replace(reading=from_record(Reading, columns[a.name]))
        if a.name in columns and not any(a.reading)
        else a
        for a in schema.attributes
    )
    table = schema.table if as_record(schema.table) else from_record(TableSettings, record["table"])
    met = None if names is None else frozenset(numbers[name] for name in names if name in numbers)
    return schema._replace(attributes=attributes, table=table, met_not_applicable=met)


def costs_record(costs: Singles | None) -> list[tuple[int, int, float]]:
    return [(*classes, cost) for classes, cost in cost_entries(costs).items()]


def read_costs(record: list[list[Any]], n_classes: int) -> Singles | None:
    costs = figures(
        [cost for _, _, cost in record], len(record), most=np.float32(GREATEST_COST).item()
    )
    pairs = [(place_in(given, n_classes), place_in(true, n_classes)) for given, true, _ in record]
    return cost_matrix(dict(zip(pairs, costs.tolist(), strict=True)), n_classes)


def _ignore(remark: str) -> None:
    """A model is scored as it was built."""
