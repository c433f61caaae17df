"""The report of evaluate, as text and as JSON."""

from collections.abc import Iterator, Mapping, Sequence

from c45py.errors import counted, quoted
from c45py.evaluate.assessment import Difference
from c45py.evaluate.drift import root_causes
from c45py.evaluate.requirements import Check
from c45py.evaluate.saved_models import Judged, Judgement
from c45py.report import measure_tables as tables
from c45py.report.classifier_records import costs_record
from c45py.report.drift import drift_record, drift_table
from c45py.report.json_document import dump
from c45py.report.measure_records import (
    assessment_record,
    check_records,
    difference_record,
)
from c45py.report.plain_tables import table_text
from c45py.report.presenter import Record
from c45py.report.tables import MOST_CLASSES_IN_MATRIX, confusion_table

type Checks = Mapping[str, Sequence[Check]]  # by the path of the model


def verdict_sentence(difference: Difference, name: str, first: str) -> str:
    by_cost = difference.judged_by == "mean_cost"
    if not difference.verdict:
        question = "costs less" if by_cost else "makes fewer errors"
        return f"These cases cannot tell whether {name} or {first} {question}."
    better, worse = (name, first) if difference.verdict > 0 else (first, name)
    reason = "costs significantly less" if by_cost else "makes significantly fewer errors"
    return f"{better} is better than {worse}: it {reason}."


def remarks(judgement: Judgement, names: Mapping[str, str]) -> Iterator[str]:
    """What a reader must know before the figures. `names` are the models', by path."""
    if judgement.n_classless:
        yield f"Left out {counted(judgement.n_classless, 'case')} of unknown class."
    if judgement.grouped_by:
        yield f"Cases that share '{judgement.grouped_by}' are a group."
    if judgement.costs_from and judgement.models[1:]:
        yield f"The costs are those of {names[judgement.costs_from]}."
    counts = judgement.models[0].assessment.confusion.sum(axis=1)
    if absent := [name for name, count in zip(judgement.classes, counts, strict=True) if not count]:
        yield f"No case has the class {_first_of(absent, 'or')}."
    for model in judgement.models:
        name, gross = names[model.path], root_causes(model.departures or [], model.schema)
        if model.is_trained_on_cases:
            yield f"{name} was built from these cases, so expect worse on new ones."
        if columns := [each.name for each in gross if each.attribute is not None]:
            yield f"The cases are unlike those that built {name} in {_first_of(columns, 'and')}."


def _first_of(names: Sequence[str], conjunction: str) -> str:
    return quoted(names[0]) + f" {conjunction} {counted(len(names) - 1, 'other')}" * bool(names[1:])


def judgement_text(judgement: Judgement, checks: Checks) -> Iterator[str]:
    first, *others = judgement.models
    yield f"Evaluation on {counted(first.assessment.n_cases, 'case')} from {judgement.path}\n"
    if any(model.schema.case_weight is not None for model in judgement.models):
        yield "Every case counts equally here, whatever its case weight.\n"
    paths = {model.path: model.path for model in judgement.models}
    yield from (f"{remark}\n" for remark in remarks(judgement, paths))
    for model in judgement.models:
        yield f"\n\n{model.path}\n{'-' * len(model.path)}\n"
        yield from _model_text(model, judgement.classes, checks[model.path])
    for model in others:
        assert model.difference
        yield "\n" + table_text(tables.difference_table(model.difference, model.path, first.path))
        yield f"\n{verdict_sentence(model.difference, model.path, first.path)}\n"


def _model_text(model: Judged, classes: Sequence[str], checks: Sequence[Check]) -> Iterator[str]:
    assessment = model.assessment
    yield table_text(tables.measures_table(assessment.measured, assessment, classes))
    if checks:
        yield table_text(tables.requirements_table(checks))
    if len(classes) <= MOST_CLASSES_IN_MATRIX:
        lines = "".join(confusion_table(assessment.confusion, classes))
        yield "\nConfusion matrix" + lines.replace("\n\t", "\n")
    yield table_text(tables.class_table(assessment, classes))
    yield from map(table_text, tables.decision_tables(assessment, classes))
    if model.departures:
        yield table_text(drift_table(model.departures))


def judgement_json(judgement: Judgement, checks: Checks) -> Iterator[str]:
    first, classes = judgement.models[0], judgement.classes
    cases: Record = {
        "file": judgement.path,
        "cases": first.assessment.n_cases,
        "cases_without_class": judgement.n_classless,
        "classes": classes,
        "grouped_by": judgement.grouped_by,
        "costs": costs_record(judgement.costs),
        "costs_from": judgement.costs_from,
    }
    models = [
        {
            "model": model.path,
            "trained_on_cases": model.is_trained_on_cases,
            **assessment_record(model.assessment, classes),
            "requirements": check_records(checks[model.path]),
            "drift": model.departures and drift_record(model.departures, model.schema),
        }
        for model in judgement.models
    ]
    differences = [
        {"model": model.path, "against": first.path} | difference_record(model.difference)
        for model in judgement.models
        if model.difference
    ]
    yield from dump("evaluation", {"input": cases, "models": models, "differences": differences})
