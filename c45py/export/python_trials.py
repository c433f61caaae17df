"""Trees and rulesets as the tables at the end of an exported Python module."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from c45py.data.schema import Schema
from c45py.export.exporter import PythonTrials
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.ruleset import Ruleset
from c45py.models.tree import NodeKind, Tree
from c45py.report.classifier_records import shortest


def tree_trials(model: Model) -> PythonTrials:
    first: Any = members_of(model.classifier)[0]
    costs = f"COSTS = {None if first.costs is None else first.costs.tolist()}\n\n"
    return PythonTrials(["trees"], [costs, *trial_table(model, _tree)])


def ruleset_trials(model: Model) -> PythonTrials:
    return PythonTrials(["rules"], trial_table(model, _ruleset))


def trial_table(model: Model, trial: Callable[[Any, Schema], Iterator[str]]) -> Iterator[str]:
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
    estimates = shortest(tree.estimates())
    yield "    Tree({\n"
    for node, (threshold, kind, number, first, count, _, _, weight, _) in enumerate(nodes):
        shares = enumerate(tree.frequencies[node].tolist())
        text = f"{weight:.9g}, {{{', '.join(f'{classes[n]}: {w:.9g}' for n, w in shares if w)}}}"
        text += f", {estimates[node]}"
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
    default, biases = schema.classes[ruleset.default_class], np.log(ruleset.base_odds).tolist()
    yield f"    Ruleset(default_class={default!r}, biases={biases}, rules=[\n"
    for number, rule in enumerate(ruleset.rules, 1):
        figures = f"{schema.classes[rule.label]!r}, vote={rule.vote}, cover={rule.cover:.9g}"
        yield f"        Rule({figures}, weight={rule.weight!r}, conditions=[  # rule {number}\n"
        for condition in rule.conditions:
            attribute = schema.attributes[condition.attribute]
            test = f"{'>' if condition.above else '<='!r}, {condition.threshold!r}"
            if condition.codes:
                test = f"'in', {tuple(map(attribute.value, condition.codes))!r}"
            yield f"            ({attribute.name!r}, {test}),\n"
        yield "        ]),\n"
    yield "    ]),\n"
