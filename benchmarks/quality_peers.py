"""The peers of the quality table, each with its default settings."""

import importlib.util
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from support.quality import Method

from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE


def matrix(view: View, one_hot: bool) -> np.ndarray:
    """Unknown and N/A numbers are NaN. Categories are codes, or a column each."""
    columns = []
    for number in view.attributes:
        attribute, codes = view.schema.attributes[number], view.codes(number)
        if attribute.is_numeric:
            numbers = view.dataset.columns[number].numbers(view.rows)
            columns.append(np.where(np.isfinite(numbers), numbers, np.nan))
        elif one_hot:
            columns += [codes == FIRST_VALUE + value for value in range(len(attribute.values))]
        else:
            columns.append(np.where(codes, codes, np.nan))
    return np.column_stack(columns).astype(float)


def by_estimator(make: Callable[[], Any], takes_categories: bool = False) -> Method:
    def method(training: View, test: View) -> tuple[np.ndarray, np.ndarray]:
        attributes = [training.schema.attributes[number] for number in training.attributes]
        categories = [place for place, each in enumerate(attributes) if not each.is_numeric]
        options = {"categorical_feature": categories} if takes_categories else {}
        model = make().fit(matrix(training, not takes_categories), training.labels, **options)
        probabilities = np.zeros((len(test.rows), len(test.schema.classes)))
        probabilities[:, model.classes_] = model.predict_proba(matrix(test, not takes_categories))
        return probabilities.argmax(axis=1), probabilities

    return method


def scikit_learn() -> Iterator[tuple[str, Method]]:
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.tree import DecisionTreeClassifier

    yield "scikit-learn's tree", by_estimator(lambda: DecisionTreeClassifier(random_state=0))
    yield (
        "scikit-learn's tree of 16 leaves",
        by_estimator(lambda: DecisionTreeClassifier(max_leaf_nodes=16, random_state=0)),
    )
    yield "scikit-learn's extra trees", by_estimator(lambda: ExtraTreesClassifier(random_state=0))


def lightgbm() -> Iterator[tuple[str, Method]]:
    from lightgbm import LGBMClassifier

    # Its threads spin while they wait, which is ruinous on a busy machine.
    yield "LightGBM", by_estimator(lambda: LGBMClassifier(verbose=-1, n_jobs=1), True)


def installed_peers() -> Iterator[tuple[str, Method]]:
    for module, methods in (("sklearn", scikit_learn), ("lightgbm", lightgbm)):
        if importlib.util.find_spec(module):
            yield from methods()
        else:
            print(f"{module} is not installed, so it has no row", file=sys.stderr)
