"""Trees and rules as plain data, for JSON. A tree is a flat list, since its depth has no limit."""

import math

import numpy as np

from c45py.arrays import Singles
from c45py.data.schema import Attribute, Schema
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree
from c45py.report.conditions import condition_record, value_record
from c45py.report.presenter import Record


def rounded(single: float) -> float:
    """Without the digits that a single-precision number gains on becoming a double."""
    return float(single if single % 1 == 0 else f"{single:.7g}")


def shortest(table: Singles) -> list[list[float]]:
    """With the fewest digits that give the same numbers in single precision."""
    rows: list[list[float]] = table.astype(str).astype(float).tolist()
    return rows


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


def tree_record(tree: Tree, schema: Schema) -> Record:
    columns = zip(
        tree.nodes[["parent", "label", "n_children"]].tolist(),
        tree.weights.tolist(),
        tree.own_errors().tolist(),
        tree.counts.tolist(),
        strict=True,
    )
    nodes: list[Record] = [
        {
            "parent": parent if parent >= 0 else None,
            "condition": None,
            "leaf": not n_children,
            "class": schema.classes[label],
            "cases": rounded(weight),
            "errors": rounded(errors),
            "class_weights": [rounded(frequency) for frequency in frequencies],
        }
        for (parent, label, n_children), weight, errors, frequencies in columns
    ]
    for child, condition in tree.branches():
        nodes[child]["condition"] = record = condition_record(condition, schema)
        if not condition.codes and (bounds := tree.soft_threshold(nodes[child]["parent"])):
            low, middle, high = bounds
            record["soft"] = [
                value_record(schema, condition.attribute, v) for v in (low, middle, high)
            ]
    return {"type": tree.kind, "size": tree.size, "nodes": nodes}


def scoring_ruleset_record(ruleset: Ruleset, schema: Schema) -> Record:
    """With what the probabilities need."""
    record = ruleset_record(ruleset, schema)
    for entry, rule in zip(record["rules"], ruleset.rules, strict=True):
        entry["weight"] = rule.weight
    return record | {"biases": np.log(ruleset.base_odds).tolist()}


def scoring_tree_record(tree: Tree, schema: Schema) -> Record:
    """With what the choice of class and the probabilities need."""
    record = tree_record(tree, schema)
    for node, estimates in zip(record["nodes"], shortest(tree.estimates()), strict=True):
        node["estimates"] = estimates
    costs = None if tree.costs is None else shortest(tree.costs)
    return record | {"cut_off": tree.cut_off, "costs": costs}
