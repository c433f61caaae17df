"""Trees and rules as plain data, for JSON. A tree is a flat list, since its depth has no limit."""

import math

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.schema import Attribute, Schema
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.conditions import condition_record, value_record
from c45py.report.json_document import LongList
from c45py.report.presenter import Record

CELLS_PER_NODE = 16  # besides its classes


def rounded(single: float) -> float:
    """Without the digits that a single-precision number gains on becoming a double."""
    return float(single if single % 1 == 0 else f"{single:.7g}")


def rounded_rows(table: Array) -> list[list[float]]:
    doubles = table.astype(float)
    has_fraction = doubles != np.floor(doubles)  # few do, and only they need Python
    doubles[has_fraction] = list(map(rounded, doubles[has_fraction].tolist()))
    rows: list[list[float]] = doubles.tolist()
    return rows


def shortest(table: Singles) -> list[list[float]]:
    """With the fewest digits that give the same numbers in single precision."""
    rows: list[list[float]] = table.astype(str).astype(float).tolist()
    return rows


def costs_record(costs: Singles | None) -> LongList | None:
    if costs is None:
        return None
    return LongList(len(costs), len(costs), lambda rows: rounded_rows(costs[rows]))


def formula_record(attribute: Attribute, schema: Schema) -> list[tuple[str, float | str | None]]:
    """Its instructions in postfix order, with attributes by name."""
    names = (schema.attributes[number].name for number in attribute.inputs)
    return [
        (operation, next(names) if operation == "attribute" else operand)
        for operation, operand in schema.instructions(attribute)
    ]


def ruleset_record(ruleset: Ruleset, schema: Schema) -> Record:
    rules = [
        {
            "conditions": [condition_record(condition, schema) for condition in rule.conditions],
            "class": schema.classes[rule.label],
            "cover": rounded(rule.cover),
            "errors": rounded(max(0, rule.cover - rule.correct)),
            "confidence": rule.vote / 1000,
            "lift": rounded(rule.lift) if math.isfinite(rule.lift) else None,
        }
        for rule in ruleset.rules
    ]
    default = schema.classes[ruleset.default_class]
    return {"type": ruleset.kind, "size": ruleset.size, "default_class": default, "rules": rules}


def tree_record(tree: Tree, schema: Schema, estimates: Singles | None = None) -> Record:
    conditions, weights, own_errors = dict(tree.branches()), tree.weights, tree.own_errors()

    def branch_record(node: int, parent: int) -> Record | None:
        if not (condition := conditions.get(node)):
            return None
        record = condition_record(condition, schema)
        if not condition.codes and (bounds := tree.soft_threshold(parent)):
            record["soft"] = [value_record(schema, condition.attribute, v) for v in bounds]
        return record

    def nodes(part: slice) -> list[Record]:
        columns = zip(
            tree.nodes[["parent", "label", "n_children"]][part].tolist(),
            weights[part].tolist(),
            own_errors[part].tolist(),
            rounded_rows(tree.counts[part]),
            strict=True,
        )
        records: list[Record] = [
            {
                "parent": parent if parent >= 0 else None,
                "condition": branch_record(node, parent),
                "leaf": not n_children,
                "class": schema.classes[label],
                "cases": rounded(weight),
                "errors": rounded(errors),
                "class_weights": frequencies,
            }
            for node, ((parent, label, n_children), weight, errors, frequencies) in enumerate(
                columns, part.start
            )
        ]
        if estimates is not None:
            for record, row in zip(records, shortest(estimates[part]), strict=True):
                record["estimates"] = row
        return records

    listed = LongList(len(tree.nodes), CELLS_PER_NODE + len(schema.classes), nodes)
    return {"type": tree.kind, "size": tree.size, "nodes": listed}


def scoring_ruleset_record(ruleset: Ruleset, schema: Schema) -> Record:
    """With what the probabilities need."""
    record = ruleset_record(ruleset, schema)
    for entry, rule in zip(record["rules"], ruleset.rules, strict=True):
        entry["weight"] = rule.weight
    return record | {"biases": np.log(ruleset.base_odds).tolist()}


def scoring_tree_record(tree: Tree, schema: Schema) -> Record:
    """With what the choice of class and the probabilities need."""
    record = tree_record(tree, schema, tree.estimates())
    costs = None if tree.costs is None else shortest(tree.costs)
    return record | {"cut_off": tree.cut_off, "costs": costs}
