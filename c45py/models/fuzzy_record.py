"""A fuzzy tree or ruleset as plain data, for its file and for the JSON report."""

from typing import Any

from c45py.data.schema import Schema
from c45py.models.fuzzy import Clause, FuzzyTree, set_names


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
