"""A small tree as a nested CASE that gives a leaf, and a table of the leaves."""

from collections.abc import Iterator

from c45py.data.schema import Schema
from c45py.export.sql.conditions import passes
from c45py.export.sql.decisions import Decision
from c45py.export.sql.dialects.dialect import Dialect
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import Step, commented, numbered, real
from c45py.export.sql.values import keep_tested
from c45py.models.model import Model
from c45py.models.small_tree import SmallTree


def small_tree_decision(model: Model, query: Pipeline) -> Decision:
    tree, shares = model.classifier, numbered("p", len(model.schema.classes))
    assert isinstance(tree, SmallTree)
    keep_tested(query, model)
    lines = "\n    ".join(["id,", *_nested_case(tree, model.schema, query.dialect), "AS node"])
    remark = "The tree. It gives a row of _leaves. An unknown value is NULL."
    query.follow(Step("_tree", remark, query.dialect.fenced(lines, query.source)), ["id"])
    labels, table = tree.outcomes()
    query.table(
        "_leaves",
        "Each leaf's class, counting from 0, and every class's probability.",
        {"node": int, "label": int, **dict.fromkeys(shares, float)},
        [
            ", ".join([str(node), str(labels[node]), *map(real, table[node])])
            for node, test in enumerate(tree.tests)
            if not test
        ],
    )
    source = query.dialect.crossed("_tree AS t", "_leaves AS l")
    body = f"SELECT t.id, l.label, {', '.join(shares)}\n  FROM {source} WHERE l.node = t.node"
    query.follow(Step("_reached", "", body), ["id"], ["label", *shares])
    return Decision("label", shares, is_calibrated=True)


def _nested_case(tree: SmallTree, schema: Schema, dialect: Dialect) -> Iterator[str]:
    """Of a test's two subtrees, the one that would nest deeper goes on in the same CASE.

    So each level of nesting takes twice the leaves, and 1,000 leaves nest at most 9 deep.
    """
    children, labels, depths = tree.first_children, tree.outcomes()[0], [0] * len(tree.tests)
    ways = {node: values for node, _, values in tree.branches(schema)}
    for node in reversed(range(len(children))):
        if child := children[node]:
            pair = depths[child : child + 2]
            depths[node] = max(min(pair) + 1, *pair)

    def lines(node: int, start: str, margin: str) -> Iterator[str]:
        if not children[node]:
            yield commented(f"{margin}{start}{node}", schema.classes[labels[node]])
            return
        yield f"{margin}{start}CASE"
        while child := children[node]:
            inner, node = sorted((child, child + 1), key=depths.__getitem__)
            condition = passes(ways[inner], schema, dialect)
            yield from lines(inner, f"WHEN {condition} THEN ", margin + "  ")
        yield from lines(node, "ELSE ", margin + "  ")
        yield f"{margin}END"

    return lines(0, "", "")
