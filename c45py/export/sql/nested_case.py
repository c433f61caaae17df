"""A tree as a nested CASE, which takes a case as far as it goes whole."""

from c45py.data.schema import NOT_APPLICABLE, Schema
from c45py.export.categories import may_not_apply
from c45py.export.sql.branches import TreeRows
from c45py.export.sql.conditions import holds
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.syntax import commented
from c45py.models.conditions import Condition


def nested_case(rows: TreeRows, schema: Schema, dialect: Dialect, most_nodes: int) -> list[str]:
    """Its lines. It gives a leaf's number, or that of the test from which the walk goes on.

    Databases limit the depth and size of an expression, so it may leave out the lower nodes.
    """
    tree, branches = rows.tree, dict[int, list[tuple[int, Condition]]]()
    parents, labels = tree.nodes["parent"].tolist(), tree.nodes["label"].tolist()
    for child, condition in tree.branches():
        if whole := _whole(condition, tree.soft_threshold(parents[child]), schema):
            branches.setdefault(parents[child], []).append((child, whole))

    def lines(node: int, start: str, depth: int) -> list[str]:
        stop = str(rows.number(node))
        if node not in branches:
            return [commented(start + stop, schema.classes[labels[node]])]
        if depth == dialect.deepest_case or branches[node][-1][0] > most_nodes:
            return [commented(start + stop, "goes on in _branches")]
        inner = [
            line
            for child, condition in branches[node]
            for line in lines(child, f"WHEN {holds(condition, schema, dialect)} THEN ", depth + 1)
        ]
        return [f"{start}CASE", *(f"  {line}" for line in [*inner, f"ELSE {stop} END"])]

    return lines(0, "", 0)


def _whole(
    condition: Condition, soft: tuple[float, float, float] | None, schema: Schema
) -> Condition | None:
    """On which all of a case takes the branch, if any can."""
    if condition.codes == (NOT_APPLICABLE,) and not may_not_apply(schema, condition.attribute):
        return None
    if condition.codes:
        return condition
    ends = [condition.threshold, *(soft or ())]
    return condition._replace(threshold=max(ends) if condition.above else min(ends))
