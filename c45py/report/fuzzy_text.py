"""A fuzzy tree, or its rules, in words."""

from collections.abc import Iterator

from c45py.data.schema import NOT_APPLICABLE, Schema
from c45py.data.values import spell_value
from c45py.models.fuzzy import Clause, FuzzyTree, set_names


def fuzzy_text(tree: FuzzyTree, schema: Schema, trial: int | None) -> Iterator[str]:
    if tree.peaks:
        yield "\nFuzzy sets, with their peaks:\n\n"
    for number, peaks in tree.peaks.items():
        words = (spell_value(schema, number, peak, approximate=True) for peak in peaks)
        sets = ", ".join(map(" ".join, zip(set_names(len(peaks)), words, strict=True)))
        yield f"    {schema.attributes[number].name}: {sets}\n"
    yield from _rules(tree, schema, trial) if tree.as_rules else _tree(tree, schema)


def _words(tree: FuzzyTree, clause: Clause, schema: Schema) -> str:
    return f"{schema.attributes[clause.attribute].name} is {tree.set_name(clause, schema)}"


def _outcomes(tree: FuzzyTree, schema: Schema) -> list[tuple[str, float]]:
    """By node: the class that it gives, costs included, and that class's share there."""
    by_node = zip(tree.leaf_labels().tolist(), tree.proportions, strict=True)
    return [(schema.classes[label], shares[label]) for label, shares in by_node]


def _tree(tree: FuzzyTree, schema: Schema) -> Iterator[str]:
    yield "\nFuzzy decision tree:\n\n"
    nodes = tree.nodes[["parent", "first_child", "n_children", "weight"]].tolist()
    outcomes = _outcomes(tree, schema)
    margins, first_child = [""], False
    for node, path in tree.paths():
        (parent, _, n_children, mass), (name, share) = nodes[node], outcomes[node]
        leaf = "" if n_children else f" {name} ({mass:.1f}) [{share:.3f}]"
        if not path:
            yield leaf and leaf + "\n"
        elif mass or path[-1].code != NOT_APPLICABLE:
            del margins[len(path) :]
            margin = margins[-1][:-4] + ":..." if first_child and len(path) > 1 else margins[-1]
            yield f"{margin}{_words(tree, path[-1], schema)}:{leaf}\n"
            is_last = node + 1 == nodes[parent][1] + nodes[parent][2]
            margins.append(margins[-1] + ("    " if is_last else ":   "))
            first_child = n_children > 0


def _rules(tree: FuzzyTree, schema: Schema, trial: int | None) -> Iterator[str]:
    yield "\nFuzzy rules:\n"
    nodes = tree.nodes[["n_children", "weight"]].tolist()
    outcomes = _outcomes(tree, schema)
    leaves = ((node, path) for node, path in tree.paths() if nodes[node][1] and not nodes[node][0])
    for number, (node, path) in enumerate(leaves, 1):
        (_, mass), (name, share) = nodes[node], outcomes[node]
        yield f"\nRule {number if trial is None else f'{trial}/{number}'}: ({mass:.1f})\n"
        yield from (f"\t{_words(tree, clause, schema)}\n" for clause in path)
        yield f"\t->  class {name}  [{share:.3f}]\n"
