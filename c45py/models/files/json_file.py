"""The file of a classifier that C5.0's format cannot hold."""

import json
from collections.abc import Callable
from typing import Any

from c45py import __version__
from c45py.arrays import Singles
from c45py.data.schema import Schema
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.models.files.description import FORMAT, built_text, check_format, description
from c45py.models.files.fingerprint import checksum, damaged
from c45py.models.files.schema_record import Record
from c45py.models.model import Model

type RecordReader = Callable[[Record, Schema, Singles | None], Classifier]


def json_file(model: Model, member_record: Callable[[Any, Schema], Record]) -> list[bytes]:
    assert model.provenance
    schema = model.schema
    record = {
        "format": "c45py-model",
        "version": FORMAT,
        "c45py": __version__,
        "built": built_text(model.provenance),
        "date": str(schema.today),
        **description(model),
        "values": {a.name: a.values for a in schema.attributes if a.most_values},
        "classifiers": [member_record(member, schema) for member in members_of(model.classifier)],
    }
    record["checksum"] = checksum(json.dumps(record).encode())
    return [json.dumps(record, allow_nan=False).encode(), b"\n"]


class JsonFile:
    needs_costs = False  # its fingerprint says so

    def __init__(self, path: str, content: bytes, read_member: RecordReader) -> None:
        try:
            record = json.loads(content)
        except ValueError:
            raise damaged(path, "it is not whole JSON") from None
        check_format(record["version"])
        if record.pop("checksum") != checksum(json.dumps(record).encode()):
            raise damaged(path, "its checksum is wrong")
        self.saved: Record | None = record
        self.built: str | None = record.get("built")
        self.date: str = record["date"]
        self.values: dict[str, list[str]] = record["values"]
        self._records, self._read_member = record["classifiers"], read_member

    def members(self, schema: Schema, costs: Singles | None) -> list[Classifier]:
        return [self._read_member(record, schema, costs) for record in self._records]
