"""A classifier in Graphviz's DOT language."""

import textwrap
from collections.abc import Iterable, Iterator

from c45py.data.schema import Schema
from c45py.export.exporter import Exporter
from c45py.export.outline import Branch, Outcome, figure, rules_of
from c45py.export.small_outline import small_tree_branches
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.ruleset import Ruleset
from c45py.models.scorecard import Scorecard
from c45py.models.small_tree import SmallTree
from c45py.report.scorecard_text import decision_lines
from c45py.report.small_tree_text import counts_text
from c45py.report.value_sets import values_text

STYLE = """digraph classifier {{
  graph [rankdir={}, ordering=out, nodesep=0.25, ranksep=0.4, fontname=Helvetica, pad=0.2];
  node [shape=box, style="filled,rounded", fillcolor="#f4f4f4", color="#888888",
        fontname=Helvetica, fontsize=12, margin="0.12,0.06", height=0.35];
  edge [color="#888888", arrowsize=0.6, fontname=Helvetica, fontsize=10];
"""
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})  # Graphviz expands entities
LINE_WIDTH, RULE_WIDTH, NOTE_WIDTH, MOST_LINES = 28, 60, 80, 12
COLOURS = ("bcd9f5", "fdd9a8", "c4e6c0", "dccbf0", "f7c3cd", "f4efa8", "b5e6e3", "e2cdb8")


def dot_graph(model: Model, kind: Exporter) -> str:
    members, schema = members_of(model.classifier), model.schema
    lines = []
    for trial, member in enumerate(members):
        statements = kind.drawing(member, schema, f"t{trial}")
        if len(members) > 1:
            lines.append(
                f'  subgraph cluster_{trial} {{\n  label="Trial {trial}"; color="#cccccc";\n'
            )
        lines += (f"  {statement};\n" for statement in statements)
        lines += ["  }\n"] * (len(members) > 1)
    direction = "LR" if model.classifier.kind in ("rules", "scorecard") else "TB"
    return "".join([STYLE.format(direction), *lines, "}\n"])


def tree_statements(branches: list[Branch], schema: Schema, prefix: str) -> Iterator[str]:
    tested = {branch.parent: branch.attribute for branch in branches}
    for node, parent, _, relation, outcome, remark, _ in branches:
        if outcome:
            label = _label([schema.classes[outcome.label], _figures(outcome)])
            yield f"{prefix}n{node} [{label}, {_class_style(outcome.label)}]"
        else:
            yield f"{prefix}n{node} [{_label([tested.get(node, '')])}]"
        if parent >= 0:
            # The spaces keep the words off the lines.
            label = _label([relation.removeprefix("= "), *filter(None, [remark])], margin="  ")
            yield f"{prefix}n{parent} -> {prefix}n{node} [{label}]"


def ruleset_statements(ruleset: Ruleset, schema: Schema, prefix: str) -> Iterator[str]:
    for number, (conditions, outcome) in enumerate(rules_of(ruleset, schema), 1):
        lines = [f"Rule {number}: {_figures(outcome)}", *conditions]
        words = _label(lines, RULE_WIDTH, ending="\\l")
        yield f"{prefix}r{number} [{words}]"
        yield f"{prefix}r{number}:e -> {prefix}c{outcome.label}"
    yield f'{prefix}default [label="If no rule applies", style="dashed,rounded"]'
    yield f"{prefix}default:e -> {prefix}c{ruleset.default_class} [style=dashed]"
    # With the classes declared last, Graphviz keeps each one's rules in order.
    for label in sorted({ruleset.default_class, *(rule.label for rule in ruleset.rules)}):
        yield _class_statement(label, schema, prefix)


def small_tree_statements(tree: SmallTree, schema: Schema, prefix: str) -> Iterator[str]:
    return tree_statements(small_tree_branches(tree, schema), schema, prefix)


def scorecard_statements(card: Scorecard, schema: Schema, prefix: str) -> Iterator[str]:
    """Each rule points to the classes that it gives points to."""
    scored = set[int]()
    for number, rule in enumerate([card.start, *card.rules]):
        counts = counts_text(rule.counts, int(rule.points.argmax()))
        lines = [f"Rule {number}: {counts}" if number else "Start"]
        lines += (values_text(each, schema) for each in rule.conditions)
        yield f"{prefix}r{number} [{_label(lines, RULE_WIDTH, ending='\\l')}]"
        for label in rule.points.nonzero()[0].tolist():
            scored.add(label)
            yield f'{prefix}r{number}:e -> {prefix}c{label} [label="{rule.points[label]:+d}"]'
    yield from (_class_statement(label, schema, prefix) for label in sorted(scored))
    yield _label(decision_lines(card, schema), NOTE_WIDTH)


def _class_statement(label: int, schema: Schema, prefix: str) -> str:
    return f"{prefix}c{label} [{_label([schema.classes[label]])}, {_class_style(label)}]"


def _figures(outcome: Outcome) -> str:
    """As in the report: cases, errors if there are any, and the confidence."""
    counts = f"{figure(outcome.cover, 1)}/{figure(outcome.errors, 1)}".removesuffix("/0")
    return f"({counts})  [{outcome.confidence:.2f}]"


def _class_style(label: int) -> str:
    return f'style=filled, fillcolor="#{COLOURS[label % len(COLOURS)]}"'


def _label(
    texts: Iterable[str], width: int = LINE_WIDTH, ending: str = "\\n", margin: str = ""
) -> str:
    lines = []
    for text in texts:
        is_short = len(text) <= width and text.isprintable()
        lines += (
            [text]
            if is_short
            else textwrap.wrap(text, width, max_lines=MOST_LINES, break_on_hyphens=False)
        )
    body = "".join(margin + line.translate(ESCAPES) + margin + ending for line in lines)
    return f'label="{body}"'
