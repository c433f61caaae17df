"""A fuzzy decision tree. Its rules are its leaves, so both forms classify alike."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from c45py._kernels.core.tree_walks import depth_first
from c45py._kernels.fuzzy.prediction import fuzzy_scores
from c45py._kernels.predict.bayes import decide
from c45py.arrays import Array, Doubles, Labels, Singles
from c45py.data.dataset import View
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, Schema
from c45py.models.calibration import Calibration
from c45py.models.classifier import Consultations, Predictions
from c45py.models.scores import predict_from_scores
from c45py.workers import Workers

SET_NAMES = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
}

Peaks = tuple[float, ...]


def positions(view: View, attribute: int, peaks: Peaks | None) -> Doubles:
    """Each case's fuzzy set, as a code, plus its membership of the next set."""
    values, codes = view.dataset.columns[attribute].values, view.codes(attribute)
    result = codes.astype(float)
    if peaks and values is not None:
        numeric = codes >= FIRST_VALUE
        sets = FIRST_VALUE + np.arange(len(peaks))
        result[numeric] = np.interp(values[codes[numeric] - FIRST_VALUE], peaks, sets)
    return result


class Clause(NamedTuple):
    attribute: int
    code: int
    share: float  # the membership of a case whose value is unknown


class FuzzyTree(NamedTuple):
    nodes: Array  # as in Tree, with a child for each code from N/A on
    masses: Doubles  # by node and class
    shares: Doubles  # by node
    peaks: dict[int, Peaks]  # of the numeric attributes tested
    as_rules: bool = False
    costs: Singles | None = None
    calibration: Calibration = Calibration()

    @property
    def size(self) -> int:
        return int(np.count_nonzero((self.nodes["n_children"] == 0) & (self.nodes["weight"] > 0)))

    @property
    def kind(self) -> str:
        return "fuzzy-rules" if self.as_rules else "fuzzy-tree"

    @property
    def unit(self) -> str:
        return "rules" if self.as_rules else "leaves"

    @property
    def is_trivial(self) -> bool:
        return len(self.nodes) == 1

    @property
    def default_class(self) -> int:
        return int(self.nodes["label"][0])

    @property
    def proportions(self) -> Doubles:
        """An empty leaf has its parent's."""
        own = np.arange(len(self.nodes))
        masses = self.masses[np.where(self.nodes["weight"] > 0, own, self.nodes["parent"])]
        proportions: Doubles = masses / masses.sum(axis=1, keepdims=True)
        return proportions

    def set_name(self, clause: Clause, schema: Schema) -> str:
        peaks = self.peaks.get(clause.attribute)
        if not peaks or clause.code == NOT_APPLICABLE:
            return schema.attributes[clause.attribute].value(clause.code)
        return set_names(len(peaks))[clause.code - FIRST_VALUE]

    def paths(self) -> Iterator[tuple[int, tuple[Clause, ...]]]:
        """Each node, parents first, with the clauses that lead to it."""
        nodes, shares = (
            self.nodes[["parent", "attribute", "first_child"]].tolist(),
            self.shares.tolist(),
        )
        stack: list[tuple[int, tuple[Clause, ...]]] = [(0, ())]
        yield stack[0]
        for node in depth_first(self.nodes, children_first=False)[1:].tolist():
            while stack[-1][0] != nodes[node][0]:
                stack.pop()
            _, attribute, first_child = nodes[stack[-1][0]]
            clause = Clause(attribute, NOT_APPLICABLE + node - first_child, shares[node])
            stack.append((node, (*stack[-1][1], clause)))
            yield stack[-1]

    @property
    def tested_attributes(self) -> list[int]:
        return sorted(set(self.nodes["attribute"][self.nodes["n_children"] > 0].tolist()))

    def leaf_labels(self) -> Labels:
        """By node: the class of a case that reaches only that leaf."""
        logs = _logs(self.proportions)
        return decide(logs, logs, 0, self.costs)

    def _scores(self, view: View, workers: Workers, consulted: Array | None) -> Doubles:
        tested = self.tested_attributes
        places = np.zeros(len(view.schema.attributes), np.int32)
        places[tested] = range(len(tested))
        table = np.empty((len(view.rows), len(tested)))
        for place, attribute in enumerate(tested):
            table[:, place] = positions(view, attribute, self.peaks.get(attribute))
        return fuzzy_scores(
            self.nodes, self.shares, self.proportions, places, table, consulted, workers.stop
        )

    def predict(
        self,
        view: View,
        workers: Workers,
        consulted: Consultations | None = None,
        estimates: Doubles | None = None,
    ) -> Predictions:
        def log_scores(part: slice) -> Doubles:
            bits = consulted.bits[:, part] if consulted else None
            return _logs(self._scores(view._replace(rows=view.rows[part]), workers, bits))

        return predict_from_scores(
            log_scores, len(view.rows), self.costs, self.calibration, workers, estimates
        )


def _logs(scores: Doubles) -> Doubles:
    logs: Doubles = np.log(np.maximum(scores.round(9), np.finfo(float).tiny))  # closer scores tie
    return logs


def set_names(count: int) -> tuple[str, ...]:
    return SET_NAMES.get(count) or tuple(f"level {level}" for level in range(1, count + 1))
