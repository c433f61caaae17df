"""The envelope of every JSON document."""

import json

from c45py import __version__
from c45py.report.presenter import Record

VERSION = 1


def dump(kind: str, record: Record) -> str:
    envelope = {"format": f"c45py-{kind}", "version": VERSION, "c45py": __version__}
    return json.dumps(envelope | record, allow_nan=False) + "\n"
