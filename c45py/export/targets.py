"""Chooses the export that a user asked for."""

__lazy_modules__ = [
    "c45py.export.dot",
    "c45py.export.exporter",
    "c45py.export.model_json",
    "c45py.export.python_module",
    "c45py.export.rule_table",
    "c45py.export.sql.dialects.table",
    "c45py.export.sql.query",
    "c45py.models.model",
]

import re
from collections.abc import Callable, Mapping
from typing import Any

from c45py.export.dot import dot_graph
from c45py.export.exporter import Exporter
from c45py.export.model_json import model_json
from c45py.export.python_module import python_module
from c45py.export.rule_table import rule_table
from c45py.export.sql.dialects.table import DIALECTS
from c45py.export.sql.query import Request, sql_query
from c45py.models.model import Model

TARGETS = ("sql", "python", "dot", "json", "csv")
TARGETS_OF_OPTIONS = {
    "dialect": ("sql",),
    "table": ("sql",),
    "probabilities": ("sql",),
    "strict": ("sql", "python"),
}
DEFAULT_DIALECT, DEFAULT_TABLE = "sqlite", "cases"
NAME_PART = r'"(?:[^"]|"")+"|[^."][^.]*'


def name_parts(name: str) -> list[str]:
    """Of a table's name. Anything amiss raises ValueError."""
    if not re.fullmatch(rf"(?:{NAME_PART})(?:\.(?:{NAME_PART}))*", name):
        raise ValueError('write NAME or SCHEMA.NAME, with "quotes" if a part has a period.')
    parts = re.findall(NAME_PART, name)
    return [part[1:-1].replace('""', '"') if part[0] == '"' else part for part in parts]


def exported(
    model: Model, kind: Exporter, target: str, given: Mapping[str, Any], warn: Callable[[str], None]
) -> str:
    """`given` has each of the options, with the table's name in parts."""
    if target == "sql":
        dialect = DIALECTS[given["dialect"]]
        request = Request(dialect, given["table"], given["strict"], given["probabilities"])
        return sql_query(model, kind, request, warn)
    if target == "python":
        return python_module(model, kind, given["strict"])
    if target == "dot":
        return dot_graph(model, kind)
    if target == "csv":
        return rule_table(model, kind)
    return model_json(model, kind)
