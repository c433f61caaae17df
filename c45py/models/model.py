"""A classifier with all that it takes to use it."""

import datetime
from typing import Any, NamedTuple

from c45py.arrays import Singles
from c45py.data.schema import Schema
from c45py.io.digests import FileDigest
from c45py.models.classifier import Classifier
from c45py.models.summary import TrainingSummary


class Provenance(NamedTuple):
    """How a model was built. A learner or selector is its `name` and its `parameters`."""

    built: datetime.datetime
    learner: dict[str, Any]
    selector: dict[str, Any] | None = None
    sample: tuple[float, int] | None = None  # a percentage and a seed
    data: FileDigest | None = None  # of STEM.data
    ignores_costs: bool = False


class Model(NamedTuple):
    classifier: Classifier
    schema: Schema
    costs: Singles | None  # costs[predicted, true]
    provenance: Provenance | None  # C5.0's files, and those of format 1, have none
    summary: TrainingSummary | None = None  # likewise
