"""The page for one run of the main command."""

import os
from collections.abc import Sequence

from c45py.evaluate.cross_validation import CrossValidation, Repeats
from c45py.evaluate.experiment import Experiment
from c45py.evaluate.holdout import Holdout
from c45py.evaluate.requirements import Check
from c45py.evaluate.size_ladder import size_ladder
from c45py.report.html import charts
from c45py.report.html.cases import case_columns
from c45py.report.html.confusion import confusion_figures
from c45py.report.html.headline import headline
from c45py.report.html.model_page import classifier_section
from c45py.report.html.plots import plots_of
from c45py.report.html.rendering import render
from c45py.report.json_report import selection_record
from c45py.report.measure_tables import decision_tables, measures_table, requirements_table
from c45py.report.presenter import Presenter, Record
from c45py.report.selection_text import TITLES
from c45py.workers import Workers

SOURCES = {
    Holdout: "On the test cases.",
    CrossValidation: "On the held-out cases of all the folds together.",
    Repeats: "Means over the repeats.",
}


def experiment_page(
    experiment: Experiment,
    kind: Presenter,
    options: Sequence[str],
    checks: Sequence[Check],
    with_cases: bool,
    workers: Workers,
) -> bytes:
    """`options` has a line for each option given."""
    result, application = experiment.result, experiment.application
    values: Record = {
        "title": os.path.basename(application.stem),
        "options": options,
        "schema": application.schema,
        "headline": headline(experiment),
        "result": result,
        "requirements": requirements_table(checks),
        **_held_out(experiment),
    }
    if isinstance(result, Holdout):
        values |= _holdout(result, experiment, kind) | _sizes(experiment, workers)
        cases = case_columns(experiment, workers) if with_cases else None
        section = classifier_section(result.fit.training, application.schema, kind, cases)
        return render("holdout.html", **section, **values)
    folded = result if isinstance(result, CrossValidation) else None
    return render(
        "cross_validation.html",
        n_folds=min(experiment.plan.folds or 0, experiment.cases.n_groups),
        n_repeats=experiment.plan.repeats or 1,
        unit=result.unit if isinstance(result, Repeats) else result.folds[0].evaluation.unit,
        chart=charts.summary_chart(result.summary),
        confusion=folded and confusion_figures(folded.confusion, folded.assessment),
        kept=result.kept,
        **values,
    )


def _held_out(experiment: Experiment) -> Record:
    measured, assessment = experiment.measured, experiment.assessment
    if not measured:
        return {"tables": []}
    classes = experiment.application.schema.classes
    measures = measures_table(measured, assessment, classes)
    source = SOURCES[type(experiment.result)]
    return {
        "positive": measured.positive,
        "plots": plots_of([assessment]) if assessment else [],
        "tables": [
            measures._replace(note=f"{source} {measures.note}"),
            *(decision_tables(assessment, classes) if assessment else ()),
        ],
    }


def _holdout(result: Holdout, experiment: Experiment, kind: Presenter) -> Record:
    schema, (selection, training) = experiment.application.schema, result.fit
    both = {"training": result.on_training, "test": result.on_test}
    evaluations = {name: each for name, each in both.items() if each and each.n_cases}
    return {
        "confusions": {
            name: confusion_figures(e.confusion, result.assessment if name == "test" else None)
            for name, e in evaluations.items()
        },
        "trials": charts.trial_chart(evaluations),
        "bands": charts.band_chart(evaluations),
        "fuzzy_sets": charts.fuzzy_sets(map(kind.fuzzy_peaks, training.built), schema),
        "selection": selection and selection_record(selection, schema),
        "selector": selection and TITLES.get(selection.method, "winnowing"),
    }


def _sizes(experiment: Experiment, workers: Workers) -> Record:
    ladder = size_ladder(experiment, workers)
    return {
        "ladder": ladder,
        "size_charts": ladder and charts.size_charts(ladder),
        "has_groups": experiment.cases.dataset.groups is not None,
    }
