"""What classifiers and selectors share: their tags, and how X's columns are matched."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, dataclass_transform

import numpy as np
from sklearn.base import BaseEstimator

from c45py.arrays import Array
from c45py.estimators.frames import Frame, frame_of
from c45py.estimators.messages import warn
from c45py.estimators.targets import Target, target_of


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
class _Declared:
    """A subclass's annotations are its parameters, and make its `__init__`."""

    def __init_subclass__(cls, **options: Any) -> None:
        dataclass(cls, kw_only=True, repr=False, eq=False)
        super().__init_subclass__(**options)


class Estimator(_Declared, BaseEstimator):
    n_jobs: int | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def _parameters(self) -> dict[str, Any]:
        declared: Any = self
        return {each.name: vars(self)[each.name] for each in fields(declared)}

    def _training_data(self, X: Any, y: Any) -> tuple[Frame, Target]:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        frame = frame_of(X)
        return frame, target_of(y, frame.n_rows)

    def _record_columns(
        self, count: int, names: Sequence[str] | None, labels: Sequence[Any] | None
    ) -> None:
        self.n_features_in_, self._labels = count, labels
        self.__dict__.pop("feature_names_in_", None)
        if names is not None:
            self.feature_names_in_ = np.array(names, object)

    def _is_in_order(self, frame: Frame) -> bool:
        """Whether its columns are to be taken as those of training. If not, they have names."""
        names: Array | None = vars(self).get("feature_names_in_")
        if names is not None and frame.names is not None:
            return bool(frame.names == names.tolist())
        if frame.n_columns != self.n_features_in_:
            raise ValueError(
                f"X has {frame.n_columns} features, but {type(self).__name__} is expecting"
                f" {self.n_features_in_} features as input"
            )
        labels = self._labels
        if labels and frame.labels and frame.labels != labels and {*frame.labels} == {*labels}:
            raise ValueError(
                "X has the columns of training in another order, and only strings count as names;"
                " put them in order, or name them with strings"
            )
        if names is not None or frame.names is not None:
            lacking = "X has no" if frame.names is None else "training had no"
            warn(f"{lacking} feature names, so the columns are matched by position")
        return True
