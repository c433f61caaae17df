"""A tree in the report's words."""

import numpy as np

from c45py._kernels.format.tree_text import TreeTextWriter
from c45py.data.schema import Kind, Schema
from c45py.data.values import spell_value
from c45py.models.counts import tenths
from c45py.models.tree import Tree

# The room that See5 allows a threshold when it decides whether a test fits on the line.
THRESHOLD_WIDTHS = {Kind.CONTINUOUS: 4, Kind.TIME: 8, Kind.DATE: 10, Kind.TIMESTAMP: 19}


def tree_text(tree: Tree, schema: Schema, trial: int | None) -> list[str]:
    branches = {}
    for node, attribute, threshold in tree.thresholds():
        width = THRESHOLD_WIDTHS[schema.attributes[attribute].kind]
        if bounds := tree.soft_threshold(node):
            low, middle, high = bounds
            centre = spell_value(schema, attribute, middle, low <= float(f"{middle:.7g}") <= high)
            below = f" <= {spell_value(schema, attribute, low)} ({centre})"
            above = f" >= {spell_value(schema, attribute, high)} ({centre})"
            branches[node] = (below.encode(), above.encode(), 2 * width + 3)
        else:
            value = spell_value(schema, attribute, threshold).encode()
            branches[node] = (b" <= " + value, b" > " + value, width)
    ordered = {number for number in tree.tested_attributes if schema.attributes[number].ordered}
    errors = tree.subtree_errors() if tree.costs is None else tree.own_errors()
    shown = np.column_stack([tenths(tree.weights), tenths(errors)])
    body = TreeTextWriter(tree, schema, str.encode, branches).write(ordered, errors, shown)
    return ["\nDecision tree:\n", body.decode()]
