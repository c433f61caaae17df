"""scikit-learn estimators: the front end for Python."""

from c45py.estimators.classifiers import (
    C45Classifier as C45Classifier,
    C50Classifier as C50Classifier,
    ForestClassifier as ForestClassifier,
    FuzzyTreeClassifier as FuzzyTreeClassifier,
    NaiveBayesClassifier as NaiveBayesClassifier,
    ScorecardClassifier as ScorecardClassifier,
    SmallTreeClassifier as SmallTreeClassifier,
)
from c45py.estimators.loading import load as load
from c45py.estimators.selectors import (
    CFSSelector as CFSSelector,
    FuzzyRoughSelector as FuzzyRoughSelector,
    MRMRSelector as MRMRSelector,
    WinnowSelector as WinnowSelector,
    WrapperSelector as WrapperSelector,
)
from c45py.estimators.stems import read_stem as read_stem
