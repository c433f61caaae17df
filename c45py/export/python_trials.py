"""Trees and rulesets as the tables at the end of an exported Python module."""

from collections.abc import Callable, Iterator
from typing import Any

from c45py.data.schema import Schema
from c45py.export.exporter import PythonTrials
from c45py.export.runtime import trees
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.ruleset import Ruleset
from c45py.models.tree import NodeKind, Tree


def tree_trials(model: Model) -> PythonTrials:
    costs = f"COSTS = {None if model.costs is None else model.costs.tolist()}\n\n"
    return PythonTrials("trees", [costs, *_trials(model, _tree)])


def ruleset_trials(model: Model) -> PythonTrials:
    return PythonTrials("rules", _trials(model, _ruleset))


def _trials(model: Model, trial: Callable[[Any, Schema], Iterator[str]]) -> Iterator[str]:
    yield "TRIALS = [\n"
    for member in members_of(model.classifier):
        yield from trial(member, model.schema)
    yield "]\n"


def _tree(tree: Tree, schema: Schema) -> Iterator[str]:
    nodes, classes = tree.nodes.tolist(), [repr(name) for name in schema.classes]
    branches: dict[int, dict[str, int]] = {}
    for child, condition in tree.branches():
        attribute = schema.attributes[condition.attribute]
        for code in () if attribute.is_numeric else condition.codes:
            branches.setdefault(nodes[child][-1], {}).setdefault(attribute.value(code), child)
    yield "    Tree({\n"
    for node, (threshold, kind, number, first, count, _, _, weight, _) in enumerate(nodes):
        if node and not count and weight < trees.LEAST_WEIGHT:
            continue
        shares = enumerate(tree.frequencies[node].tolist())
        text = f"{weight:.9g}, {{{', '.join(f'{classes[n]}: {w:.9g}' for n, w in shares if w)}}}"
        if count:
            text += f", {schema.attributes[number].name!r}, range({first}, {first + count})"
        if kind == NodeKind.THRESHOLD:
            text += f", threshold={threshold!r}"
            if tree.soft_bounds is not None and tree.soft_threshold(node):
                text += f", soft={tuple(tree.soft_bounds[node].tolist())}"
        elif count:
            text += f", branches={branches.get(node, {})!r}"
        yield f"        {node}: Node({text}),\n"
    yield f"    }}, cut_off={tree.cut_off}, costs=COSTS),\n"


def _ruleset(ruleset: Ruleset, schema: Schema) -> Iterator[str]:
    yield f"    Ruleset(default_class={schema.classes[ruleset.default_class]!r}, rules=[\n"
    for number, rule in enumerate(ruleset.rules, 1):
        figures = f"{schema.classes[rule.label]!r}, vote={rule.vote}, cover={rule.cover:.9g}"
        yield f"        Rule({figures}, conditions=[  # rule {number}\n"
        for condition in rule.conditions:
            attribute = schema.attributes[condition.attribute]
            test = f"{'>' if condition.above else '<='!r}, {condition.threshold!r}"
            if condition.codes:
                test = f"'in', {tuple(map(attribute.value, condition.codes))!r}"
            yield f"            ({attribute.name!r}, {test}),\n"
        yield "        ]),\n"
    yield "    ]),\n"
