"""What import records in a .names file's comments: `fee: continuous.  | read {decimal = ","}`."""

__lazy_modules__ = ["json", "tomllib"]

import json
import os
import re
import tomllib
from functools import lru_cache
from typing import Any

from c45py.data.readings import (
    DAY_FIRST,
    MONTH_FIRST,
    Reading,
    TableSettings,
    as_record,
    from_record,
)

READING = re.compile(rb"[ \t]*\|[ \t]*read[ \t]*(\{[^\r\n]*)")
TABLE = re.compile(rb"(?m)^\|[ \t]*read table[ \t]*(\{[^\r\n]*)")
ORIGIN, LONGEST_ORIGIN = "| Made by c45py import from ", 4096
# Release 0.2 recorded one of these for the whole table.
CONVENTIONS = re.compile(rb"(?m)^\| Tables to be scored have (.*)")


def comment(settings: Reading | TableSettings, remark: str = "") -> str:
    """A TOML table, which a remark may follow. It is empty if there is nothing to say."""
    if not (record := as_record(settings)):
        return f"| {remark}" if remark else ""
    pairs = ", ".join(f"{name} = {_toml(value)}" for name, value in record.items())
    opening = "read" if isinstance(settings, Reading) else "read table"
    return f"| {opening} {{{pairs}}}{'  # ' * bool(remark)}{remark}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


@lru_cache(1024)
def _record(text: bytes) -> dict[str, Any]:
    try:
        record: dict[str, Any] = tomllib.loads(f"read = {text.decode()}")["read"]
    except tomllib.TOMLDecodeError as error:
        raise ValueError(error.msg.lower()) from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return record


def parse_comment[Settings: (Reading, TableSettings)](
    kind: type[Settings], text: bytes
) -> Settings:
    """Anything amiss raises ValueError."""
    return from_record(kind, _record(text))


def origin_comment(table_name: str) -> str:
    return f"{ORIGIN}{table_name!a}. Keep this order."


def imported_table(names_path: str) -> str | None:
    """The table from which a .names file was made, if it lies beside it."""
    if not (os.path.isfile(names_path) and os.access(names_path, os.R_OK)):
        return None
    with open(names_path, "rb") as file:
        line = file.readline(LONGEST_ORIGIN)
    if not line.startswith(ORIGIN.encode()):
        return None
    name = line[len(ORIGIN) + 1 :].rpartition(b". Keep")[0][:-1].decode("unicode_escape", "replace")
    path = os.path.join(os.path.dirname(names_path), name)
    return path if os.path.isfile(path) else None


def conventions(content: bytes) -> Reading:
    match = CONVENTIONS.search(content)
    line = match[1] if match else b""
    mark = "," if b"comma" in line else "." if b"point" in line else ""
    return Reading(mark, dates=DAY_FIRST if b"day" in line else MONTH_FIRST * (b"month" in line))
