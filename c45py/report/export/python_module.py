"""A classifier as a Python module: its tables, and the parts of runtime/ that they need."""

import inspect
import re
from collections.abc import Iterator
from types import ModuleType

from c45py.data import fields
from c45py.data.schema import Attribute, Kind, Schema
from c45py.models.loading import Model
from c45py.models.ruleset import Ruleset
from c45py.models.tree import NodeKind, Tree
from c45py.report.classifier_records import formula_record
from c45py.report.export.runtime import basics, boosting, formulas, rules, trees, values
from c45py.report.export.scorable import Scorable, scorable

HEADING = '''"""{title}

    predicted, confidence = predict({{"attribute": value, ...}})

It needs Python 3.11 or later, and nothing else. The classifier is at the end of this file.
"""

'''
PREDICT = '''def predict(case: Mapping[str, object]) -> Prediction:
    """The class of a case, which gives a value for each name in ATTRIBUTES, and the confidence.

    None, NaN, "" and "?" are unknown. A bad number, date or time raises ValueError.
    {unseen}
    """
    values = read_case(case, ATTRIBUTES, strict={strict})
'''
UNSEEN = {
    False: "A missing name, or a category not seen before, is unknown and gives a warning.",
    True: "So does a missing name, or a category not seen before.",
}
COMPUTE = """    for name, formula in FORMULAS.items():
        values[name] = formula.compute(values)
"""
CLASSIFY = "    return Prediction(*TRIALS[0].classify(values, CLASSES))\n"
ELECT = """    verdicts = [trial.classify(values, CLASSES) for trial in TRIALS]
    return Prediction(*elect(verdicts, {default!r}, CLASSES))
"""
IMPORT = re.compile(r"^(?:import|from) \S+.*\n", re.MULTILINE)


def python_module(model: Model, strict: bool) -> str:
    scorer = scorable(model, "Python")
    parts = [basics, values, *[formulas] * bool(scorer.formulas), trees if scorer.trees else rules]
    predict = PREDICT.format(unseen=UNSEEN[strict], strict=strict) + COMPUTE * bool(scorer.formulas)
    if scorer.n_trials > 1:
        parts.append(boosting)
        predict += ELECT.format(default=model.schema.classes[scorer.default_class])
    else:
        predict += CLASSIFY
    sections = [*_code(parts), predict, "".join(_tables(scorer))]
    return HEADING.format(title=scorer.title) + "\n\n\n".join(map(str.strip, sections)) + "\n"


def _code(parts: list[ModuleType]) -> Iterator[str]:
    """The modules as one, with what they borrow from the reader of case files."""
    sources = [inspect.getsource(part).partition("\n")[2] for part in parts]
    modules, names = {"import unicodedata\n"}, dict[str, set[str]]()
    for line in IMPORT.findall("".join(sources)):
        origin, _, imported = line.rstrip().partition(" import ")
        if not imported:
            modules.add(line)
        elif "c45py" not in origin:
            names.setdefault(origin, set()).update(imported.split(", "))
    froms = [f"{origin} import {', '.join(sorted(names[origin]))}\n" for origin in sorted(names)]
    constants = f'\n__all__ = ["predict"]\n\nWORDS_FOR_UNKNOWN = {fields.WORDS_FOR_UNKNOWN!r}'
    yield "".join([*sorted(modules), *froms, constants])
    yield from map(inspect.getsource, (fields.unquoted, fields.folded))
    yield from (IMPORT.sub("", source) for source in sources)


def _tables(scorer: Scorable) -> Iterator[str]:
    schema = scorer.schema
    yield f"CLASSES = {schema.classes!r}\n\nATTRIBUTES = {{\n"
    for attribute in (schema.attributes[number] for number in scorer.columns):
        yield f"    {attribute.name!r}: {_reader(attribute, schema)},\n"
    yield "}\n\n"
    if scorer.formulas:
        yield "FORMULAS = {\n"
        for attribute in (schema.attributes[number] for number in scorer.formulas):
            steps = formula_record(attribute, schema)
            yield f"    {attribute.name!r}: Formula({steps!r}, {not attribute.is_numeric}),\n"
        yield "}\n\n"
    if scorer.trees:
        costs = scorer.trees[0].costs
        yield f"COSTS = {None if costs is None else costs.tolist()}\n\n"
    yield "TRIALS = [\n"
    for tree in scorer.trees:
        yield from _tree(tree, schema)
    for ruleset in scorer.rulesets:
        yield from _ruleset(ruleset, schema)
    yield "]\n"


def _reader(attribute: Attribute, schema: Schema) -> str:
    if attribute.kind is Kind.DISCRETE:
        arguments = [*map(repr, attribute.values), *["exact=True"] * bool(attribute.room)]
        return f"Discrete({', '.join(arguments)})"
    if attribute.kind is Kind.CONTINUOUS:
        return "Number(',')" if schema.conventions.decimal_mark == "," else "Number()"
    epoch = f"epoch={schema.epoch_day}" if attribute.kind is Kind.TIMESTAMP else ""
    return f"{attribute.kind.value.title()}({epoch})"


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
