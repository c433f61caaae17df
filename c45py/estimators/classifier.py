"""What every classifier does: learn, score, show and save."""

import csv
import datetime
import html
import io
import os
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError

from c45py.arrays import Array, Doubles
from c45py.data.dataset import View
from c45py.data.relevance import noisy_attributes
from c45py.errors import quoted
from c45py.estimators.base import Estimator
from c45py.estimators.datasets import dataset_of
from c45py.estimators.frames import frame_of
from c45py.estimators.messages import value_errors, warn
from c45py.estimators.scoring import Scorer
from c45py.estimators.settings import RandomState, record_of, workers_for
from c45py.estimators.targets import Costs, costs_of
from c45py.evaluate.holdout import train_and_test
from c45py.evaluate.scoring import Evaluation
from c45py.export import targets
from c45py.export.sql.dialects.table import DIALECTS
from c45py.io.atomic import PendingFile, place_together
from c45py.io.headers import check_header, named_fields
from c45py.kinds.table import kind_of, model_file
from c45py.learn.parameters import LearnerParameters
from c45py.models.forest import Forest
from c45py.models.model import Model, Provenance
from c45py.models.summary import summarise_training
from c45py.report.html.model_page import model_page
from c45py.report.plain_tables import csv_cell
from c45py.report.text import evaluation_text, fit_text
from c45py.select.parameters import Pipeline
from c45py.select.selection import Fit

FRAME = (
    '<iframe title="{title}" sandbox="allow-scripts" srcdoc="{page}"'
    ' style="width: 100%; height: 34rem; border: 0; resize: vertical"></iframe>'
)


class Fitted(NamedTuple):
    """None of it holds the training cases."""

    scorer: Scorer
    fit: Fit
    on_training: Evaluation | None  # a model file has none
    features: tuple[int, ...]  # the attribute of each of X's columns
    classes: Array  # in the schema's order

    @property
    def model(self) -> Model:
        return self.scorer.model


class Classifier(ClassifierMixin, Estimator):
    _record: ClassVar[type[LearnerParameters]]

    costs: Costs | None = None
    random_state: RandomState = None

    def _pipeline(self) -> Pipeline:
        return Pipeline(record_of(self._record, self._parameters()))

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from an array, or a pandas, polars or Arrow table, as it is.

        Whole numbers in `sample_weight` repeat rows. Any other weights are relative, as C5.0's
        case weights are. Rows that share a value of `groups` stay together in any inner folds.
        """
        learner, selector = pipeline = self._pipeline()
        if learner.is_balanced and self.costs is not None:
            raise ValueError("balance and costs each say how much the classes count; give only one")
        frame, target = self._training_data(X, y)
        costs = costs_of(self.costs, target.classes)
        with value_errors(), workers_for(self.n_jobs) as workers:
            view = dataset_of(frame, target, workers, costs, sample_weight, groups).view()
            fit, on_training, _, _ = train_and_test(view, None, pipeline, workers)
            classifier = fit.training.classifier
            summary = summarise_training(classifier, view, workers, on_training.confusion.sum(0))
        provenance = Provenance(
            datetime.datetime.now(datetime.UTC),
            learner.record() | {"class_type": target.classes.dtype.kind},
            selector.record() if selector else None,
        )
        scorer = Scorer(Model(classifier, view.schema, costs, provenance, summary))
        features = tuple(range(frame.n_columns))
        self._adopt(
            Fitted(scorer, fit, on_training, features, target.classes), frame.names, frame.labels
        )
        for remark in fit.training.remarks:
            warn(remark)
        if learner.kind in ("tree", "rules") and not selector:
            _warn_of_noise(view)
        return self

    def _adopt(
        self, fitted: Fitted, names: list[str] | None, labels: Sequence[Any] | None = None
    ) -> None:
        self._state = fitted
        self._class_order = np.argsort(fitted.classes)
        self.classes_ = fitted.classes[self._class_order]
        self._record_columns(len(fitted.features), names, labels)
        needed = [field.number for field in fitted.scorer.fields]
        self._usual_places = np.searchsorted(fitted.features, needed)

    @property
    def _fitted(self) -> Fitted:
        if "_state" not in vars(self):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return self._state

    def _scored(self, X: Any, method: Any) -> Array:
        scorer, frame = self._fitted.scorer, frame_of(X)
        with value_errors(), workers_for(self.n_jobs) as workers:
            places = self._usual_places
            if not self._is_in_order(frame):
                assert frame.names
                named = named_fields(frame.names, scorer.reading.fields)
                check_header("X", frame.names, named, scorer.fields)
                by_field = {field: place for place, field in enumerate(named)}
                places = np.array([by_field[field] for field in scorer.fields], np.intp)
            results: Array = method(scorer, frame, places, workers)
        return results

    def predict(self, X: Any) -> Array:
        """Each row's likeliest class or, with `costs` or `balance`, its cheapest."""
        return self._fitted.classes.take(self._scored(X, Scorer.labels))

    def predict_proba(self, X: Any) -> Doubles:
        """Each row's probability of each class, in the order of `classes_`."""
        return self._scored(X, Scorer.probabilities).take(self._class_order, axis=1)

    def explain(self, X: Any) -> Array:
        """For each row, what `c45py predict --explain` says: its path, or the rules that fired."""
        return self._scored(X, Scorer.explanations)

    @property
    def feature_importances_(self) -> Doubles:
        """In proportion to C5.0's attribute usage or, for a forest, to the loss from shuffling."""
        fitted = self._fitted
        amounts: Any = fitted.on_training and fitted.on_training.usage
        if isinstance(fitted.model.classifier, Forest):
            amounts = fitted.model.classifier.importances
        if amounts is None:
            raise AttributeError("a model file has no attribute usage; fit the model to get it")
        shares = np.array([amounts.get(number, 0) for number in fitted.features], float)
        shares /= shares.sum() or 1
        return shares

    def report(self) -> str:
        """See5's text: the classifier and, unless it was loaded, its errors in training."""
        fitted = self._fitted
        schema, kind = fitted.model.schema, kind_of(fitted.model.classifier)
        parts = list(fit_text(fitted.fit, schema, kind))
        if fitted.on_training:
            parts += ["\n", *evaluation_text("training", fitted.on_training, schema)]
        return "".join(parts).strip("\n") + "\n"

    def rules(self) -> Any:
        """A pandas table with a row for each rule or leaf, as `export --to csv` has."""
        fitted = self._fitted
        texts = {"conditions": str, "class": str}
        table = pd.read_csv(
            io.StringIO(self.export("csv")), dtype=texts, keep_default_na=False, na_values=[""]
        )
        written = next(csv.reader([",".join(map(csv_cell, fitted.model.schema.classes))]))
        table["class"] = fitted.classes[pd.Index(written).get_indexer(table["class"])]
        return table

    def export(
        self,
        to: str,
        *,
        dialect: str | None = None,
        table: str | None = None,
        probabilities: bool = False,
        strict: bool = False,
    ) -> str:
        """What `c45py export` writes, `to` "sql", "python", "dot", "json" or "csv"."""
        given = {
            "dialect": dialect,
            "table": table,
            "probabilities": probabilities,
            "strict": strict,
        }
        model, dialect = self._fitted.model, dialect or targets.DEFAULT_DIALECT
        for value, choices in ((to, targets.TARGETS), (dialect, DIALECTS)):
            if value not in choices:
                raise ValueError(f"{value!r} is none of {', '.join(choices)}")
        for name, takers in targets.TARGETS_OF_OPTIONS.items():
            if given[name] and to not in takers:
                raise ValueError(f"{name} is only for {' or '.join(takers)}")
        settled = {"dialect": dialect, "table": targets.name_parts(table or targets.DEFAULT_TABLE)}
        with value_errors():
            return targets.exported(model, kind_of(model.classifier), to, given | settled, warn)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `c45py.load` and `c45py predict --model` read."""
        model, file = self._fitted.model, PendingFile(os.fspath(path))
        if not model.provenance:
            raise ValueError("a model from C5.0 or c45py 0.2 cannot be saved again; copy its file")
        try:
            with value_errors():
                file.write(model_file(model))
            place_together(file, [], belong_together=False)
        finally:
            file.clean_up()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """The interactive classifier, or scikit-learn's diagram until it is fitted."""
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        if "text/html" in bundle and "_state" in vars(self):
            model = self._state.model
            page = model_page(self._state.fit.training, model.schema, kind_of(model.classifier))
            bundle["text/html"] = FRAME.format(
                title=type(self).__name__, page=html.escape(page.decode())
            )
        return bundle

    def _repr_html_inner(self) -> str:
        return self._repr_mimebundle_()["text/html"]


def _warn_of_noise(view: View) -> None:
    for attribute in (view.schema.attributes[number] for number in noisy_attributes(view)):
        warn(
            f"column {quoted(attribute.name)} has {len(attribute.values)} values with no relation"
            " to the class, which can spoil a tree; drop it"
        )
