"""A tree in the report's words."""

from c45py._kernels.tree_text import TreeTextWriter
from c45py.data.schema import Kind, Schema
from c45py.data.values import spell_value
from c45py.models.tree import Tree

# The room that See5 allows a threshold when it decides whether a test fits on the line.
THRESHOLD_WIDTHS = {Kind.CONTINUOUS: 4, Kind.TIME: 8, Kind.DATE: 10, Kind.TIMESTAMP: 19}


def tree_text(tree: Tree, schema: Schema) -> str:
    branches = {}
    for node, attribute, threshold in tree.thresholds():
        value = spell_value(schema, attribute, threshold).encode()
        branches[node] = (b" <= " + value, b" > " + value)
    tested = {number: schema.attributes[number] for number in tree.tested_attributes}
    body = TreeTextWriter(tree, schema, str.encode, branches).write(
        {number for number, attribute in tested.items() if attribute.ordered},
        {number: THRESHOLD_WIDTHS.get(attribute.kind, 0) for number, attribute in tested.items()},
        tree.costs is not None,
    )
    return "\nDecision tree:\n" + body.decode()
