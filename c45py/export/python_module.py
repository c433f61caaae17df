"""A classifier as a Python module: its tables, and the parts of runtime/ that they need."""

import inspect
import re
from collections.abc import Iterator
from importlib.resources import files

from c45py.data.readings import FIFTEEN_DIGITS, as_record
from c45py.data.schema import Kind, Schema
from c45py.export import runtime
from c45py.export.exporter import Exporter, calibration_settings, needed_attributes, title
from c45py.io import fields
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.report.classifier_records import formula_record

HEADING = '''"""{title}

    predicted, confidence = predict({{"attribute": value, ...}})
    by_class = probabilities({{"attribute": value, ...}})

It needs Python 3.11 or later, and nothing else. The classifier is at the end of this file.
"""

'''
PREDICT = '''def predict(case: Mapping[str, object]) -> Prediction:
    """The class of a case, which gives a value for each name in ATTRIBUTES, and its probability.

    None, NaN, "" and "?" are unknown. A bad number, date or time raises ValueError.
    {unseen}
    """
    label, shares = score(read_case(case, ATTRIBUTES, strict={strict}))
    return Prediction(CLASSES[label], shares[label])


def probabilities(case: Mapping[str, object]) -> dict[str, float]:
    """Of each class, for a case such as `predict` takes."""
    _, shares = score(read_case(case, ATTRIBUTES, strict={strict}))
    return dict(zip(CLASSES, shares, strict=True))


def score(values: dict[str, Value]) -> tuple[int, list[float]]:
'''
UNSEEN = {
    False: "A missing name, or a category not seen before, is unknown and gives a warning.",
    True: "So does a missing name, or a category not seen before.",
}
COMPUTE = """    for name, formula in FORMULAS.items():
        values[name] = formula.compute(values)
"""
CLASSIFY = "    return CALIBRATION.apply(TRIALS[0].classify(values, CLASSES))\n"
VOTE = """    decisions = [trial.classify(values, CLASSES) for trial in TRIALS]
    return CALIBRATION.apply(combine(decisions, default_label={default}))
"""
IMPORT = re.compile(r"^(?:import|from) \S+(?: import \([^)]*\)|.*)\n", re.MULTILINE)
BORROWED = (
    fields.unquoted,
    fields.tidied,
    fields.plain_characters,
    fields.folded,
    fields.bare,
    fields.plainest,
    fields.Lookalikes,
)


def python_module(model: Model, kind: Exporter, strict: bool) -> str:
    trials, has_formulas = kind.python_trials(model), bool(needed_attributes(model)[1])
    parts = ["basics", "numerals", "values", *["formulas"] * has_formulas, *trials.runtime]
    predict = PREDICT.format(unseen=UNSEEN[strict], strict=strict) + COMPUTE * has_formulas
    if len(members_of(model.classifier)) > 1:
        parts.append("boosting")
        predict += VOTE.format(default=model.classifier.default_class)
    else:
        predict += CLASSIFY
    sections = [
        *_code([*parts, "calibration"]),
        predict,
        "".join([*_tables(model), *trials.definition]),
    ]
    return HEADING.format(title=title(model)) + "\n\n\n".join(map(str.strip, sections)) + "\n"


def _code(parts: list[str]) -> Iterator[str]:
    """The modules as one, with what they borrow from the reader of case files."""
    sources = [
        (files(runtime) / f"{part}.py").read_text("utf-8").partition("\n")[2] for part in parts
    ]
    modules, names = {"import unicodedata\n"}, dict[str, set[str]]()
    for line in IMPORT.findall("".join(sources)):
        origin, _, imported = line.rstrip().partition(" import ")
        if not imported:
            modules.add(line)
        elif "c45py" not in origin:
            names.setdefault(origin, set()).update(imported.split(", "))
    froms = [f"{origin} import {', '.join(sorted(names[origin]))}\n" for origin in sorted(names)]
    constants = '\n__all__ = ["predict", "probabilities"]\n'
    constants += f"\nWORDS_FOR_UNKNOWN = {fields.WORDS_FOR_UNKNOWN!r}"
    constants += f"\nERROR_CELLS = {fields.ERROR_CELLS!r}"
    constants += f"\nFIFTEEN_DIGITS = {FIFTEEN_DIGITS!r}"
    yield "".join([*sorted(modules), *froms, constants])
    yield from map(inspect.getsource, BORROWED)
    yield from (IMPORT.sub("", source) for source in sources)


def _tables(model: Model) -> Iterator[str]:
    schema, (columns, formulas) = model.schema, needed_attributes(model)
    yield f"CLASSES = {schema.classes!r}\n\nATTRIBUTES = {{\n"
    for number in columns:
        yield f"    {schema.attributes[number].name!r}: {_reader(schema, number)},\n"
    yield "}\n\n"
    if formulas:
        yield "FORMULAS = {\n"
        for attribute in (schema.attributes[number] for number in formulas):
            steps = formula_record(attribute, schema)
            arguments = steps, not attribute.is_numeric, schema.cancelling_operations
            yield f"    {attribute.name!r}: Formula{arguments!r},\n"
        yield "}\n\n"
    yield "CALIBRATION = Calibration(\n"
    yield from (f"    {name}={value!r},\n" for name, value in calibration_settings(model).items())
    yield ")\n\n"


def _reader(schema: Schema, number: int) -> str:
    attribute = schema.attributes[number]
    settings = as_record(attribute.reading._replace(features=(), column=""))
    for name in (
        ("decimal", "units", "dates", "single")
        if attribute.kind is Kind.DISCRETE
        else ("spellings", "exact")
    ):
        settings.pop(name, None)
    if attribute.most_values:
        settings["any_text"] = True
    if not schema.knows_not_applicable(number):
        settings["not_applicable"] = False
    if attribute.kind is Kind.TIMESTAMP:
        settings["epoch"] = schema.epoch_day
    arguments = [*map(repr, attribute.values), *(f"{k}={v!r}" for k, v in settings.items())]
    reader = "Number" if attribute.kind is Kind.CONTINUOUS else attribute.kind.value.title()
    return f"{reader}({', '.join(arguments)})"
