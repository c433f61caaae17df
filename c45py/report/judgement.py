"""The report of evaluate, as text and as JSON."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from c45py.errors import counted
from c45py.evaluate.assessment import Difference
from c45py.evaluate.requirements import Check
from c45py.evaluate.saved_models import Judged, Judgement
from c45py.report import measure_tables as tables
from c45py.report.json_document import dump
from c45py.report.measure_records import (
    assessment_record,
    check_records,
    costs_record,
    difference_record,
)
from c45py.report.measure_tables import Table
from c45py.report.plain_tables import aligned
from c45py.report.presenter import Record
from c45py.report.tables import MOST_CLASSES_IN_MATRIX, confusion_table

WIDTH = 96


class Findings(NamedTuple):
    """What the command adds to one model's part of the report."""

    checks: Sequence[Check]
    tables: Sequence[Table] = ()  # for the text and the page
    record: Mapping[str, object] = {}  # for the JSON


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
        others = f" or {counted(len(absent) - 1, 'other')}" if absent[1:] else ""
        yield f"No case has the class '{absent[0]}'{others}."
    for model in judgement.models:
        if model.is_trained_on_cases:
            yield f"{names[model.path]} was built from these cases, so expect worse on new ones."


def judgement_text(judgement: Judgement, findings: Mapping[str, Findings]) -> Iterator[str]:
    first, *others = judgement.models
    yield f"Evaluation on {counted(first.assessment.n_cases, 'case')} from {judgement.path}\n"
    paths = {model.path: model.path for model in judgement.models}
    yield from (f"{remark}\n" for remark in remarks(judgement, paths))
    for model in judgement.models:
        yield f"\n\n{model.path}\n{'-' * len(model.path)}\n"
        yield from _model_text(model, judgement.classes, findings[model.path])
    for model in others:
        assert model.difference
        yield "\n"
        yield from _table_text(tables.difference_table(model.difference, model.path, first.path))
        yield f"\n{verdict_sentence(model.difference, model.path, first.path)}\n"


def _model_text(model: Judged, classes: Sequence[str], findings: Findings) -> Iterator[str]:
    assessment = model.assessment
    yield from _table_text(tables.measures_table(assessment.measured, assessment, classes))
    if findings.checks:
        yield from _table_text(tables.requirements_table(findings.checks))
    if len(classes) <= MOST_CLASSES_IN_MATRIX:
        lines = "".join(confusion_table(assessment.confusion, classes))
        yield "\nConfusion matrix" + lines.replace("\n\t", "\n")
    by_class = tables.class_table(assessment, classes)
    for table in (by_class, *tables.decision_tables(assessment, classes), *findings.tables):
        yield from _table_text(table)


def _table_text(table: Table) -> Iterator[str]:
    lines = aligned([table.headings, *table.rows], indent="  ")
    note = "".join(f"{line}\n" for line in textwrap.wrap(table.note, WIDTH, break_on_hyphens=False))
    yield f"\n{table.title}\n{note}\n" + "".join(
        f"{line[:-1]}  <- {table.marks[place]}\n" if place in table.marks else line
        for place, line in enumerate(lines, -1)
    )


def judgement_json(judgement: Judgement, findings: Mapping[str, Findings]) -> Iterator[str]:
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
            "requirements": check_records(findings[model.path].checks),
            **findings[model.path].record,
        }
        for model in judgement.models
    ]
    differences = [
        {"model": model.path, "against": first.path} | difference_record(model.difference)
        for model in judgement.models
        if model.difference
    ]
    yield dump("evaluation", {"input": cases, "models": models, "differences": differences})
