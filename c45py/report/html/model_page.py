"""A page with a classifier and nothing else, for a notebook."""

from c45py.data.schema import Schema
from c45py.learn.training import Training
from c45py.models.ensemble import members_of
from c45py.report.html.experiment_page import SCRIPTS
from c45py.report.html.rendering import render
from c45py.report.presenter import Presenter


def model_page(training: Training, schema: Schema, kind: Presenter) -> bytes:
    title = kind.title(training.built[0])
    classifiers = [kind.page_columns(member, schema) for member in training.built]
    is_weighted = training.boosted or schema.case_weight is not None
    return render(
        "model.html",
        SCRIPTS,
        title=title,
        kind=title,
        schema=schema,
        training=training,
        unit=training.classifier.unit,
        n_trials=len(members_of(training.classifier)),
        data={
            "classes": schema.classes,
            "isWeighted": is_weighted,
            "classifiers": classifiers,
            "cases": None,
        },
    )
