"""A small tree in the report's words, with all that it takes to score a case by hand."""

from collections.abc import Iterator

import numpy as np

from c45py.arrays import Doubles
from c45py.data.schema import Schema
from c45py.models.small_tree import SmallTree
from c45py.report.conditions import LINE_WIDTH
from c45py.report.value_sets import values_text


def probability_text(probability: float) -> str:
    """As `predict` writes a confidence. Rounding must not make it certain."""
    return f"{min(max(probability, 0.0001), 0.9999):.4f}"


def counts_text(counts: Doubles, label: int | None) -> str:
    """The cases, and those of them that are not of the class, if there is one."""
    n_others = 0 if label is None else counts.sum() - counts[label]
    cases, errors = (f"{count:.1f}".removesuffix(".0") for count in (counts.sum(), n_others))
    return f"({cases})" if errors == "0" else f"({cases}/{errors})"


def small_tree_text(tree: SmallTree, schema: Schema, trial: int | None) -> Iterator[str]:
    (labels, table), children = tree.outcomes(), tree.first_children
    words = {node: values_text(values, schema) for node, _, values in tree.branches(schema)}
    yield "\nDecision tree:\n\n"
    # Each has what starts its own line, and what starts the lines below it.
    waiting, leaves = [(0, "", "")], []
    while waiting:
        node, start, margin = waiting.pop()
        line = f"{start}{words[node]}:" if node else ""
        if not (child := children[node]):
            leaves.append(node)
            label = labels[node]
            outcome = f"{schema.classes[label]} {counts_text(tree.counts[node], label)}"
            yield f"{line} {outcome} [{probability_text(table[node, label])}]\n"
            continue
        # As in See5, a leaf comes before a subtree.
        first, second = sorted((child, child + 1), key=lambda each: children[each] > 0)
        if not node:
            waiting += [(second, "", "    "), (first, "", ":   ")]
            continue
        yield line + "\n"
        waiting.append((second, margin, margin + "    "))
        waiting.append((first, margin[:-4] + ":...", margin + ":   "))
    if len(schema.classes) > 2:
        yield "\nProbabilities at each leaf, from the top:\n\n"
        for number, leaf in enumerate(leaves, 1):
            yield _shares_text(number, table[leaf], schema)


def _shares_text(number: int, shares: Doubles, schema: Schema) -> str:
    shown = [label for label in np.argsort(-shares, kind="stable") if shares[label] >= 0.00005]
    lines = [f"{number:6}:"]
    for label in shown:
        item = f" {schema.classes[label]} {probability_text(shares[label])},"
        if len(lines[-1]) + len(item) > LINE_WIDTH and lines[-1][-1] == ",":
            lines.append(" " * 7)
        lines[-1] += item
    return "\n".join(lines).removesuffix(",") + "\n"
