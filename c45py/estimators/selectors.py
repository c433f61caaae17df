"""A transformer for each way of choosing attributes."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from c45py.arrays import Mask
from c45py.errors import did_you_mean, quoted
from c45py.estimators.base import Estimator
from c45py.estimators.classifier import Classifier
from c45py.estimators.classifiers import C50Classifier
from c45py.estimators.datasets import CASE_WEIGHT, dataset_of
from c45py.estimators.frames import frame_of
from c45py.estimators.messages import value_errors, warn
from c45py.estimators.settings import RandomState, record_of, workers_for
from c45py.estimators.targets import costs_of
from c45py.select.parameters import (
    CFSParameters,
    MRMRParameters,
    QuickReductParameters,
    SearchParameters,
    SelectorParameters,
    WinnowParameters,
    WrapperParameters,
)
from c45py.select.selection import select

type _Record = type[SelectorParameters]


class Selector(SelectorMixin, Estimator):
    _record: ClassVar[_Record]

    def fit(self, X: Any, y: Any, *, groups: Any = None) -> Self:
        """Choose among the columns of X. One named "case weight" weights the rows.

        There is no `sample_weight`, whose effect must not depend on the order of the rows, as
        the folds of winnowing, the wrapper and mRMR do.
        """
        record, judge = record_of(self._record, self._parameters()), self._judge()
        frame, target = self._training_data(X, y)
        costs = costs_of(judge.costs, target.classes)
        with value_errors(), workers_for(self.n_jobs) as workers:
            view = dataset_of(frame, target, workers, costs, groups=groups).view()
            kept = select(view, record, judge._pipeline().learner, workers).kept
        self._record_columns(frame.n_columns, frame.names, frame.labels)
        chosen = {*kept, view.schema.case_weight}  # a column of weights goes on to the classifier
        self.support_: Mask = np.array([place in chosen for place in range(frame.n_columns)])
        return self

    def transform(self, X: Any) -> Any:
        """The chosen columns, in a table of the type given, and so with their own types."""
        frame, places = frame_of(X), self.get_support(indices=True).tolist()
        if not self._is_in_order(frame):
            by_name = {name: place for place, name in enumerate(frame.names or ())}
            chosen = self.feature_names_in_[places]
            for name in chosen:
                if name not in by_name and name != CASE_WEIGHT:  # which new cases seldom have
                    raise ValueError(f"X has no column {quoted(name)}{did_you_mean(name, by_name)}")
            places = [by_name[name] for name in chosen if name in by_name]
        if not places:
            warn("no features were selected")
        return frame.select(places)

    def _judge(self) -> Classifier:
        """Whose learner and costs the choice is for."""
        return C50Classifier()

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class _Directed(Selector):
    direction: str = SearchParameters.direction


class _Searching(_Directed):
    search: str = SearchParameters.search


class _Learning(Selector):
    estimator: Classifier | None = None

    def _judge(self) -> Classifier:
        if self.estimator is None:
            return super()._judge()
        if not isinstance(self.estimator, Classifier):
            raise ValueError(f"estimator must be one of c45py's classifiers: {self.estimator!r}")
        return self.estimator


class CFSSelector(_Searching):
    """Correlation-based selection: columns that go with the class, but not with each other.

    `search` is "best-first" or "greedy", and `direction` "forward" or "backward".
    """

    _record: ClassVar[_Record] = CFSParameters

    locally_predictive: bool = CFSParameters.locally_predictive
    separate_unknowns: bool = CFSParameters.separate_unknowns


class WrapperSelector(_Searching, _Learning):
    """The columns with which `estimator`, by default a C5.0 tree, cross-validates best."""

    _record: ClassVar[_Record] = WrapperParameters

    random_state: RandomState = None


class MRMRSelector(_Directed, _Learning):
    """Minimum redundancy, maximum relevance. Without `keep`, `estimator` decides how many."""

    _record: ClassVar[_Record] = MRMRParameters

    keep: int | None = MRMRParameters.keep
    criterion: str = MRMRParameters.criterion
    three_states: bool = MRMRParameters.three_states
    random_state: RandomState = None


class FuzzyRoughSelector(Selector):
    """Fuzzy-rough QuickReduct: few columns that tell the classes apart as well as all do."""

    _record: ClassVar[_Record] = QuickReductParameters


class WinnowSelector(_Learning):
    """C5.0's winnowing, under the parameters and costs of `estimator`."""

    _record: ClassVar[_Record] = WinnowParameters
