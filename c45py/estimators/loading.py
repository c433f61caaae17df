"""A model file as a fitted classifier."""

import os
from typing import Any

import numpy as np

from c45py.arrays import Array
from c45py.data.costs import cost_entries
from c45py.data.schema import Schema
from c45py.estimators import classifiers
from c45py.estimators.classifier import Classifier, Fitted
from c45py.estimators.messages import value_errors, warn
from c45py.estimators.scoring import Scorer
from c45py.estimators.targets import as_keys
from c45py.kinds.table import load_model
from c45py.learn.training import Training
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.select.selection import Fit

BY_LEARNER: dict[str, type[Classifier]] = {
    "c5.0": classifiers.C50Classifier,
    "c4.5": classifiers.C45Classifier,
    "small-tree": classifiers.SmallTreeClassifier,
    "scorecard": classifiers.ScorecardClassifier,
    "forest": classifiers.ForestClassifier,
    "naive-bayes": classifiers.NaiveBayesClassifier,
    "fuzzy-id3": classifiers.FuzzyTreeClassifier,
    "fuzzy-rough-id3": classifiers.FuzzyTreeClassifier,
}
CLASS_TYPES: dict[str, Any] = {"i": np.int64, "u": np.uint64, "f": np.float64, "M": np.datetime64}


def load(path: str | os.PathLike[str], stem: str | os.PathLike[str] | None = None) -> Classifier:
    """Open any model file, from Python, the command line or C5.0. Nothing in it is ever run.

    C5.0's files need their .names file: the one beside them, or else that of the `stem`.
    """
    with value_errors():
        model = load_model(os.fspath(path), os.fspath(stem) if stem else None, warn)
    learner = model.provenance.learner if model.provenance else _likely_learner(model)
    classes = _classes(model.schema, learner.get("class_type", ""))
    estimator = BY_LEARNER[learner["name"]]()
    given = _parameters(model, learner, as_keys(classes))
    estimator.set_params(**{name: given[name] for name in given.keys() & estimator.get_params()})
    members = members_of(model.classifier)
    fit = Fit(None, Training(model.classifier, members, boosted=len(members) > 1))
    scorer, schema = Scorer(model), model.schema
    # X need not have case weights, unless a formula uses them.
    omitted = {schema.target, schema.case_weight} - scorer.reading.needed
    given_attributes = {
        number: attribute.reading.column or attribute.name
        for number, attribute in enumerate(schema.attributes)
        if not attribute.formula and number not in omitted
    }
    names = list(given_attributes.values())
    has_names = names != [f"x{place}" for place in range(len(names))]
    fitted = Fitted(scorer, fit, None, tuple(given_attributes), classes)
    estimator._adopt(fitted, names if has_names else None)
    return estimator


def _likely_learner(model: Model) -> dict[str, Any]:
    """For a file that does not say."""
    kind, n_trials = model.classifier.kind, len(members_of(model.classifier))
    name = "fuzzy-id3" if kind.startswith("fuzzy") else kind if kind in BY_LEARNER else "c5.0"
    return {"name": name, "parameters": {"rules": kind.endswith("rules"), "trials": n_trials}}


def _parameters(model: Model, learner: dict[str, Any], classes: list[Any]) -> dict[str, Any]:
    selector = model.provenance and model.provenance.selector
    costs = {(classes[a], classes[b]): cost for (a, b), cost in cost_entries(model.costs).items()}
    return {
        **learner["parameters"],
        "costs": costs or None,
        "random_state": learner["parameters"].get("seed"),
        "rough": learner["name"] == "fuzzy-rough-id3",
        "winnow": bool(selector and selector["name"] == "winnow"),
    }


def _classes(schema: Schema, kind: str) -> Array:
    """`kind` is NumPy's letter for the type of the y that it learnt from, if there was one."""
    texts = np.array(schema.classes, object)
    classes: Array = texts == "True" if kind == "b" else texts.astype(CLASS_TYPES.get(kind, object))
    return classes
