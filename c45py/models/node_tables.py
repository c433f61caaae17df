"""Readies a classifier to score many blocks of cases."""

from c45py.models.classifier import Classifier
from c45py.models.ensemble import Ensemble
from c45py.models.tree import Tree


def with_node_tables(classifier: Classifier) -> Classifier:
    """Otherwise each block would cost as much as the trees' nodes times the classes."""
    if isinstance(classifier, Ensemble):
        return classifier._replace(members=tuple(map(with_node_tables, classifier.members)))
    if isinstance(classifier, Tree):
        return classifier._replace(tables=classifier.node_tables())
    return classifier
