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
    attributes, nodes = schema.attributes, tree.nodes

    def branches(node: int) -> tuple[bytes, bytes]:
        attribute = int(nodes["attribute"][node])
        if bounds := tree.soft_threshold(node):
            low, middle, high = bounds
            centre = spell_value(schema, attribute, middle, low <= float(f"{middle:.7g}") <= high)
            below = f" <= {spell_value(schema, attribute, low)} ({centre})"
            above = f" >= {spell_value(schema, attribute, high)} ({centre})"
            return below.encode(), above.encode()
        value = spell_value(schema, attribute, float(nodes["threshold"][node])).encode()
        return b" <= " + value, b" > " + value

    by_attribute = np.array([*(THRESHOLD_WIDTHS.get(a.kind, 0) for a in attributes), 0], np.int32)
    widths = by_attribute[nodes["attribute"]]
    is_plain = np.array([a.kind is Kind.CONTINUOUS for a in attributes], np.uint8)
    if tree.soft_bounds is not None:
        widths += (widths + 3) * (tree.soft_bounds[:, 0] < tree.soft_bounds[:, 2])
        is_plain[:] = False
    is_ordered = np.array([a.ordered for a in attributes], np.uint8)
    errors = tree.subtree_errors() if tree.costs is None else tree.own_errors()
    shown = np.column_stack([tenths(tree.weights), tenths(errors)])
    writer = TreeTextWriter(tree, schema, str.encode, branches, is_plain)
    return ["\nDecision tree:\n", writer.write(is_ordered, widths, errors, shown).decode()]
