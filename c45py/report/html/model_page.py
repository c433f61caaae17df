"""The part of a page that shows a classifier; and a page of only that, for a notebook."""

from c45py.data.schema import Schema
from c45py.learn.training import Training
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.report.html.rendering import render
from c45py.report.presenter import Presenter, Record

# They share one scope, and the last starts the others.
SCRIPTS = tuple(
    f"{name}.js"
    for name in ("widgets", "filter", "cases", "tree", "rules", "scorecard", "bayes", "start")
)


def model_page(training: Training, schema: Schema, kind: Presenter) -> bytes:
    section = classifier_section(training, schema, kind, None)
    unit = training.classifier.unit
    return render(
        "model.html", title=section["kind"], options=(), schema=schema, unit=unit, **section
    )


def classifier_section(
    training: Training, schema: Schema, kind: Presenter, cases: Record | None
) -> Record:
    """What `render` needs for it."""

    def columns(member: Classifier) -> Record:
        record = kind.page_columns(member, schema)
        if member is not training.classifier:  # one trial does not settle a case's probability
            record |= {"predictions": None, "probabilities": None}
        return record | {"memberships": kind.memberships(member, schema) if cases else None}

    classifiers = list(map(columns, training.built))
    return {
        "scripts": () if classifiers[0]["kind"] == "forest" else SCRIPTS,
        "kind": kind.title(training.built[0]),
        "training": training,
        "n_trials": len(members_of(training.classifier)),
        "shown": classifiers[0],
        "data": {
            "classes": schema.classes,
            "isWeighted": training.boosted or schema.case_weight is not None,
            "classifiers": classifiers,
            "cases": cases,
        },
    }
