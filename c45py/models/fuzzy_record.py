"""A fuzzy tree or ruleset as plain data, for its file and for the JSON report."""

from typing import Any

import numpy as np

from c45py.data.schema import Schema
from c45py.models.fuzzy import Clause, FuzzyTree, set_names
from c45py.models.tree import NODE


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
        "type": "fuzzy-rules" if tree.as_rules else "fuzzy-tree",
        "size": tree.size,
        "sets": sets,
    }
    if tree.as_rules:
        return record | {"rules": list(items.values())}
    return record | {"nodes": [items[node] for node in range(len(nodes))]}


def read_fuzzy(record: dict[str, Any], schema: Schema) -> FuzzyTree:
    numbers, as_rules = schema.numbers, record["type"] == "fuzzy-rules"
    peaks = {numbers[s["attribute"]]: tuple(map(float, s["peaks"])) for s in record["sets"]}
    items = _nodes_of_rules(record["rules"]) if as_rules else record["nodes"]
    nodes = np.zeros(len(items), NODE)
    parents = np.array([-1, *(item["parent"] for item in items[1:])])
    if (
        (np.diff(parents) < 0).any()
        or (parents >= np.arange(len(items))).any()
        or -1 in parents[1:]
    ):
        raise ValueError("its nodes are out of order")
    counts = np.bincount(parents[1:], minlength=len(items))
    nodes["parent"], nodes["n_children"], nodes["kind"] = parents, counts, counts > 0
    nodes["first_child"] = 1 + counts.cumsum() - counts
    for node in np.flatnonzero(counts).tolist():
        number = nodes["attribute"][node] = numbers[
            items[nodes["first_child"][node]]["condition"]["attribute"]
        ]
        attribute = schema.attributes[number]
        if (
            counts[node] != 1 + len(peaks[number] if attribute.is_numeric else attribute.values)
            or attribute.is_discarded
        ):
            raise ValueError("a test has another number of sets")
    proportions = np.array([item["proportions"] for item in items], float).reshape(
        len(items), len(schema.classes)
    )
    covers = np.array([item["cover"] for item in items], float)
    masses = proportions * covers[:, None]
    if as_rules:  # their tests are implicit, but each empty leaf has its parent's proportions
        empty = np.flatnonzero((counts == 0) & (covers == 0))
        masses[counts > 0] = 1
        masses[parents[empty]] = proportions[empty]
    nodes["weight"], nodes["label"] = masses.sum(axis=1), proportions.round(9).argmax(axis=1)
    shares = np.array([1, *(item["condition"]["share"] for item in items[1:])], float)
    return FuzzyTree(nodes, masses, shares, peaks, as_rules)


def _nodes_of_rules(rules: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The rules come in the tree's order, so sorting their prefixes by length gives its nodes."""
    found: dict[tuple[str, ...], dict[str, Any]] = {}
    for rule in rules:
        path = tuple(condition["is"] for condition in rule["conditions"])
        for length in range(len(path) + 1):
            condition = rule["conditions"][length - 1] if length else None
            cover = rule["cover"] if length == len(path) else 0
            found.setdefault(path[:length], rule | {"condition": condition, "cover": cover})
    places = {path: place for place, path in enumerate(sorted(found, key=len))}
    return [found[path] | {"parent": places[path[:-1]]} for path in places]
