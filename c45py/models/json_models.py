"""The classifiers that C5.0's format cannot hold, as plain data and as files."""

import json
from typing import Any

from c45py import __version__
from c45py.arrays import Singles
from c45py.data.application import Application
from c45py.data.schema import Schema
from c45py.models.bayes import NaiveBayes
from c45py.models.bayes_record import bayes_record, read_bayes
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.models.fingerprint import checksum, fingerprint
from c45py.models.fuzzy import FuzzyTree
from c45py.models.fuzzy_record import fuzzy_record, read_fuzzy

VERSION = 1


def model_record(classifier: Classifier, schema: Schema) -> dict[str, Any]:
    if isinstance(classifier, NaiveBayes):
        return bayes_record(classifier, schema)
    assert isinstance(classifier, FuzzyTree)
    return fuzzy_record(classifier, schema)


def read_model(record: dict[str, Any], schema: Schema, costs: "Singles | None") -> Classifier:
    """Anything amiss raises ValueError, LookupError or TypeError."""
    if record["type"] == "naive-bayes":
        return read_bayes(record, schema)._replace(costs=costs)
    return read_fuzzy(record, schema)._replace(costs=costs)


def json_model_file(classifier: Classifier, application: Application, learner: str) -> bytes:
    schema, costs = application.schema, application.costs
    record = {
        "format": "c45py-model",
        "version": VERSION,
        "c45py": __version__,
        "learner": learner,
        "date": str(schema.today),
        "classes": schema.classes,
        "costs": None if costs is None else costs.tolist(),
        "values": {a.name: a.values for a in schema.attributes if a.room},
        "fingerprint": fingerprint(application, classifier.tested_attributes),
        "classifiers": [model_record(member, schema) for member in members_of(classifier)],
    }
    record["checksum"] = checksum(json.dumps(record).encode())
    return json.dumps(record, allow_nan=False).encode() + b"\n"
