"""The page of evaluate."""

import os

from c45py.evaluate.saved_models import Judgement
from c45py.report import measure_tables as tables
from c45py.report.drift import drift_table
from c45py.report.html.confusion import confusion_figures
from c45py.report.html.headline import headline_of
from c45py.report.html.plots import plots_of
from c45py.report.html.rendering import render, without_folders
from c45py.report.judgement import Checks, remarks, verdict_sentence


def judgement_page(judgement: Judgement, checks: Checks) -> bytes:
    paths, classes = [model.path for model in judgement.models], judgement.classes
    names = dict(zip(paths, without_folders(paths), strict=True))
    assessments = [model.assessment for model in judgement.models]
    models = [
        {
            "name": names[model.path],
            "headline": headline_of(each, classes, judgement.costs),
            "requirements": tables.requirements_table(checks[model.path]),
            "measures": tables.measures_table(each.measured, each, classes),
            "confusion": confusion_figures(each.confusion, each),
            "tables": tables.decision_tables(each, classes),
            "drift": model.departures and drift_table(model.departures),
        }
        for model, each in zip(judgement.models, assessments, strict=True)
    ]
    pairs = [
        (m.difference, names[m.path], names[paths[0]]) for m in judgement.models if m.difference
    ]
    return render(
        "judgement.html",
        title=os.path.basename(judgement.path),
        options=(),
        remarks=list(remarks(judgement, names)),
        is_trained_on_cases=judgement.models[0].is_trained_on_cases,
        classes=classes,
        measured=assessments[0].measured,
        models=models,
        verdicts=[verdict_sentence(*pair) for pair in pairs],
        differences=[tables.difference_table(*pair) for pair in pairs],
        plots=plots_of(assessments),
    )
