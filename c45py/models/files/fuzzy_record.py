"""A fuzzy tree or ruleset as plain data, for its file and for the JSON report."""

from collections.abc import Callable
from typing import Any

import numpy as np

from c45py.arrays import Singles
from c45py.data.schema import Schema
from c45py.models.files.checks import ascending_points, figures
from c45py.models.fuzzy import Clause, FuzzyTree, set_names
from c45py.models.tree import NODE

MOST_SHARE = 1.001  # with room for rounding


def fuzzy_record(tree: FuzzyTree, schema: Schema) -> dict[str, Any]:
    def condition(clause: Clause) -> dict[str, Any]:
        name = schema.attributes[clause.attribute].name
        return {"attribute": name, "is": tree.set_name(clause, schema), "share": clause.share}

    nodes = tree.nodes[["parent", "n_children", "label"]].tolist()
    covers, proportions = tree.masses.sum(axis=1).tolist(), tree.proportions.tolist()
    items: dict[int, dict[str, Any]] = {}
    for node, path in tree.paths():
        parent, n_children, label = nodes[node]
        item = {
            "class": schema.classes[label],
            "cover": covers[node],
            "proportions": proportions[node],
        }
        if not tree.as_rules:
            place = {"parent": parent if path else None, "leaf": not n_children}
            items[node] = place | {"condition": condition(path[-1]) if path else None} | item
        elif not n_children:
            items[node] = {"conditions": [condition(clause) for clause in path]} | item
    sets = [
        {
            "attribute": schema.attributes[number].name,
            "names": set_names(len(peaks)),
            "peaks": peaks,
        }
        for number, peaks in tree.peaks.items()
    ]
    record = {
        "type": tree.kind,
        "size": tree.size,
        "sets": sets,
    }
    if tree.as_rules:
        return record | {"rules": list(items.values())}
    return record | {"nodes": [items[node] for node in range(len(nodes))]}


def read_fuzzy(record: dict[str, Any], schema: Schema, costs: Singles | None) -> FuzzyTree:
    numbers, as_rules = schema.numbers, record["type"] == "fuzzy-rules"
    peaks = {numbers[s["attribute"]]: ascending_points(s["peaks"]) for s in record["sets"]}
    if not all(schema.attributes[n].is_numeric and len(points) > 1 for n, points in peaks.items()):
        raise ValueError("an attribute has impossible sets")

    def n_branches(name: str) -> int:
        attribute = schema.attributes[numbers[name]]
        if attribute.is_discarded:
            raise ValueError("an attribute is of another type")
        return 1 + len(peaks[numbers[name]] if attribute.is_numeric else attribute.values)

    items = _nodes_of_rules(record["rules"], n_branches) if as_rules else record["nodes"]
    nodes = np.zeros(len(items), NODE)
    parents = np.array([-1, *(item["parent"] for item in items[1:])])
    if (
        not items
        or (np.diff(parents) < 0).any()
        or (parents >= np.arange(len(items))).any()
        or -1 in parents[1:]
    ):
        raise ValueError("its nodes are out of order")
    counts = np.bincount(parents[1:], minlength=len(items))
    nodes["parent"], nodes["n_children"], nodes["kind"] = parents, counts, counts > 0
    nodes["first_child"] = 1 + counts.cumsum() - counts
    for node in np.flatnonzero(counts).tolist():
        name = items[nodes["first_child"][node]]["condition"]["attribute"]
        nodes["attribute"][node] = numbers[name]
        if counts[node] != n_branches(name):
            raise ValueError("a test has another number of sets")
    shape = len(items), len(schema.classes)
    proportions = figures([item["proportions"] for item in items], *shape, most=MOST_SHARE)
    covers = figures([item["cover"] for item in items], len(items))
    masses = proportions * covers[:, None]
    if as_rules:  # their tests are implicit, but each empty leaf has its parent's proportions
        empty = 1 + np.flatnonzero(((counts == 0) & (covers == 0))[1:])
        masses[counts > 0] = 1
        masses[parents[empty]] = proportions[empty]
    nodes["weight"], nodes["label"] = masses.sum(axis=1), proportions.round(9).argmax(axis=1)
    if not masses[(counts > 0) | (parents < 0)].any(axis=1).all():
        raise ValueError("a test has no cases")
    shares = [1, *(item["condition"]["share"] for item in items[1:])]
    return FuzzyTree(
        nodes, masses, figures(shares, len(items), most=MOST_SHARE), peaks, as_rules, costs
    )


def _nodes_of_rules(
    rules: list[dict[str, Any]], n_branches: Callable[[str], int]
) -> list[dict[str, Any]]:
    """The rules are the leaves, depth first, so each starts from the next branch still open."""
    listed: list[dict[str, Any]] = []
    waiting = [(-1, 0)]  # the parent and depth of each open branch
    for rule in rules:
        path: list[Any] = [None, *rule["conditions"]]
        while True:
            parent, depth = waiting.pop()
            is_leaf = depth == len(path) - 1
            node = {"parent": parent, "depth": depth, "condition": path[depth]}
            node |= {"proportions": rule["proportions"], "cover": rule["cover"] if is_leaf else 0}
            listed.append(node)
            if is_leaf:
                break
            waiting += [(len(listed) - 1, depth + 1)] * n_branches(path[depth + 1]["attribute"])
            if len(waiting) > len(rules):
                raise ValueError("some rules are missing")
    order = sorted(range(len(listed)), key=lambda number: listed[number]["depth"])
    places = {-1: -1} | {number: place for place, number in enumerate(order)}
    return [listed[number] | {"parent": places[listed[number]["parent"]]} for number in order]
