"""Small trees and scorecards as plain data, for their files and for the JSON report."""

import math

import numpy as np

from c45py.arrays import Singles
from c45py.data.schema import FIRST_VALUE, LARGEST_NUMBER, NOT_APPLICABLE, UNKNOWN, Schema
from c45py.models.files.checks import figures
from c45py.models.files.schema_record import Record
from c45py.models.scorecard import POINTS_PER_DOUBLING, PointsRule, Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.value_sets import ValueSet

MOST_POINTS = 10_000
SPECIAL_CODES = {"unknown": UNKNOWN, "not_applicable": NOT_APPLICABLE}


def value_set_record(values: ValueSet, schema: Schema) -> Record:
    attribute = schema.attributes[values.attribute]
    record: Record = {"attribute": attribute.name}
    if attribute.is_numeric:
        ends = [end if math.isfinite(end) else None for end in (values.low, values.high)]
        record["range"] = ends if values.has_numbers else None
    else:
        record["values"] = [attribute.value(code) for code in values.codes if code >= FIRST_VALUE]
    return record | {key: code in values.codes for key, code in SPECIAL_CODES.items()}


def read_value_set(record: Record, number: int, schema: Schema) -> ValueSet:
    attribute = schema.attributes[number]
    if attribute.is_discarded:
        raise ValueError("an attribute is of another type")
    codes = [code for key, code in SPECIAL_CODES.items() if record[key]]
    if not attribute.is_numeric:
        places = {value: code for code, value in enumerate(attribute.values, FIRST_VALUE)}
        return ValueSet(number, (*codes, *sorted({places[value] for value in record["values"]})))
    if record["range"] is None:
        return ValueSet(number, tuple(codes))
    low, high = (
        open_end if end is None else float(figures(end, least=-LARGEST_NUMBER))
        for end, open_end in zip(record["range"], (-math.inf, math.inf), strict=True)
    )
    return ValueSet(number, tuple(codes), low, high)


def small_tree_record(tree: SmallTree, schema: Schema) -> Record:
    nodes = [
        {
            "test": test and value_set_record(test, schema),
            "children": [child, child + 1] if test else [],
            "class_weights": counts,
            "estimates": estimates,
        }
        for test, child, counts, estimates in zip(
            tree.tests,
            tree.first_children,
            tree.counts.tolist(),
            tree.estimates.tolist(),
            strict=True,
        )
    ]
    return {"type": tree.kind, "size": tree.size, "nodes": nodes}


def read_small_tree(record: Record, schema: Schema, costs: Singles | None) -> SmallTree:
    nodes, numbers = record["nodes"], schema.numbers
    shape = len(nodes), len(schema.classes)
    tests = [
        read_value_set(test, numbers[test["attribute"]], schema) if (test := node["test"]) else None
        for node in nodes
    ]
    open_branches = np.array([1 if test else -1 for test in tests]).cumsum() + 1
    if open_branches[-1] or not open_branches[:-1].all():
        raise ValueError("its nodes do not make a tree")
    if any(test and -math.inf < test.low and test.high < math.inf for test in tests):
        raise ValueError("a test has two thresholds")
    counts = figures([node["class_weights"] for node in nodes], *shape)
    return SmallTree(tests, counts, figures([node["estimates"] for node in nodes], *shape, most=1))


def scorecard_record(card: Scorecard, schema: Schema) -> Record:
    start, *rules = (
        {
            "conditions": [value_set_record(each, schema) for each in rule.conditions],
            "points": rule.points.tolist(),
            "class_weights": rule.counts.tolist(),
        }
        for rule in (card.start, *card.rules)
    )
    return {
        "type": card.kind,
        "size": card.size,
        "points_per_doubling": POINTS_PER_DOUBLING,
        "start": start,
        "rules": rules,
    }


def read_scorecard(record: Record, schema: Schema, costs: Singles | None) -> Scorecard:
    numbers, n_classes = schema.numbers, len(schema.classes)
    start, *rules = (
        PointsRule(
            [
                read_value_set(each, numbers[each["attribute"]], schema)
                for each in rule["conditions"]
            ],
            figures(rule["points"], n_classes, least=-MOST_POINTS, most=MOST_POINTS).astype(
                np.int32
            ),
            figures(rule["class_weights"], n_classes),
        )
        for rule in (record["start"], *record["rules"])
    )
    if start.conditions or record["points_per_doubling"] != POINTS_PER_DOUBLING:
        raise ValueError("its points are not laid out as a scorecard's are")
    return Scorecard(start, rules)
