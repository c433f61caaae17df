"""What a file says of its model besides the classifier. It is the same in every kind of file."""

import datetime
import re
from typing import Any

from c45py.io.digests import FileDigest
from c45py.models.files.calibration_record import calibration_record
from c45py.models.files.fingerprint import fingerprint
from c45py.models.files.schema_record import Record, costs_record, readings_record, schema_record
from c45py.models.files.summary_record import summary_record
from c45py.models.model import Model, Provenance

FORMAT = 2
TRAILER = "c45py "  # starts a last line in C5.0's format, which its readers never reach
# It is near the start of a file, so that a stem's models can be put in order without reading them.
BUILT = re.compile(rb'built"?:? "?(\d{4}-\d\d-\d\dT[\d:.]+\+00:00)')


class NewerFormat(Exception):
    pass


def built_text(provenance: Provenance) -> str:
    return provenance.built.astimezone(datetime.UTC).isoformat(timespec="microseconds")


def description(model: Model) -> Record:
    origin = model.provenance
    assert origin
    return {
        "learner": origin.learner,
        "selector": origin.selector,
        "sample": origin.sample,
        "data": origin.data and origin.data._asdict(),
        "schema": schema_record(model.schema),
        "readings": readings_record(model.schema),
        "costs": costs_record(model.costs),
        "ignores_costs": origin.ignores_costs,
        "probabilities": calibration_record(model),
        "fingerprint": fingerprint(model, origin.ignores_costs),
        "summary": model.summary and summary_record(model.summary, model.schema),
    }


def read_provenance(record: Record, built: str) -> Provenance:
    sample: Any = record["sample"] and tuple(record["sample"])
    return Provenance(
        datetime.datetime.fromisoformat(built),
        record["learner"],
        record["selector"],
        sample,
        FileDigest(**record["data"]) if record["data"] else None,
        record["ignores_costs"],
    )


def check_format(version: int) -> None:
    if version > FORMAT:
        raise NewerFormat
