"""What the exports need from a kind of classifier."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from c45py import __version__
from c45py.data.schema import Schema
from c45py.errors import counted
from c45py.export.outline import Outcome
from c45py.export.sql.decisions import Decision
from c45py.export.sql.pipeline import Pipeline
from c45py.models.calibration import Calibration
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.report.presenter import Record

NOUNS = {
    "tree": "decision tree",
    "rules": "ruleset",
    "small-tree": "small tree",
    "scorecard": "scorecard",
    "forest": "forest",
}
ALWAYS_BY_PROBABILITIES = ("small-tree", "scorecard", "forest")


class Exporter(Protocol):
    """A kind that has no such form raises InputError, saying what to use instead."""

    def exported_record(self, member: Any, schema: Schema, /) -> Record:
        """As plain data, with all that scoring needs."""

    def listed_rules(self, member: Any, schema: Schema, /) -> Iterable[tuple[list[str], Outcome]]:
        """The conditions, in words, and the outcome of each rule or leaf."""

    def drawing(self, member: Any, schema: Schema, prefix: str, /) -> Iterable[str]:
        """DOT statements, whose nodes' names start with the prefix."""

    def sql_decision(self, model: Model, query: Pipeline, /) -> Decision:
        """Takes the query on from the attributes' values to each trial's class and estimates."""

    def python_trials(self, model: Model, /) -> PythonTrials: ...


class PythonTrials(NamedTuple):
    runtime: Sequence[str]  # the names of the modules that classify
    definition: Iterable[str]  # of TRIALS, each of which has `classify(values, classes)`


def needed_attributes(model: Model) -> tuple[list[int], list[int]]:
    """Those that a case must give, and those to be computed, in order."""
    attributes = model.schema.attributes
    needed = sorted(model.schema.with_inputs(model.classifier.tested_attributes))
    formulas = [number for number in needed if attributes[number].formula]
    return [number for number in needed if not attributes[number].formula], formulas


def calibration_of(model: Model) -> Calibration:
    """It `decides` wherever the probabilities give the class, with costs or without."""
    calibration = model.classifier.calibration
    decides = calibration.decides or model.classifier.kind in ALWAYS_BY_PROBABILITIES
    return calibration._replace(decides=decides)


def calibration_settings(model: Model) -> Record:
    """As plain data. Its costs are not always the model's, since --balance makes its own."""
    calibration = calibration_of(model)
    return {
        "power": calibration.power,
        "class_factors": calibration.class_factors or (1.0,) * len(model.schema.classes),
        "spread": float(calibration.spread),
        "costs": None if calibration.costs is None else calibration.costs.tolist(),
        "decides": calibration.decides,
    }


def title(model: Model) -> str:
    classifier, members = model.classifier, members_of(model.classifier)
    return (
        f"Scores cases with {counted(len(members), NOUNS[members[0].kind])}"
        f" ({classifier.unit}: {classifier.size}). Exported by c45py {__version__}."
    )
