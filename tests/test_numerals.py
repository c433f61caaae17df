"""The kernel, the exported Python and the exported SQL read each cell alike."""

import contextlib
import datetime
import random

import numpy as np
import pytest
from support.databases import Table

from c45py._kernels.format.case_lines import case_lines
from c45py.data.readings import DAY_FIRST, MONTH_FIRST, Reading
from c45py.data.schema import Attribute, Kind, Schema
from c45py.export.runtime import values as runtime
from c45py.export.sql.dialects.table import DIALECTS
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import Step
from c45py.export.sql.values import read_values
from c45py.io.fields import fields_of

NUMBERS = [
    "0",
    "-12",
    "+.5",
    "1.",
    "1.5e-3",
    "1,234",
    "1.234",
    "1,234.5",
    "1.234,5",
    "12,5",
    "1 234",
]
NUMBERS += ["12,34,567", "1,23", "1,2345", "0.30000000000000004", "1e39", "(3)", "\N{MINUS SIGN}7"]
NUMBERS += ["$5", "-$5", "$-5", "($1,200)", "5 kg", "5kg", "5 lb", "85%", "0.85", "x", "--1", "kg"]
MOMENTS = ["2024-02-29", "2023-02-29", "2024/1/5", "13/01/2024", "01/13/2024", "1/2/69", "01.02.68"]
MOMENTS += ["5 Jan 2024", "January 5, 2024", "5-sep-24", "Jan-2011", "Dec-11", "2011-07", "7/2011"]
MOMENTS += ["2011-Jul", "2024-13-01", "5 Jam 2024", "45000", "x"]
TIMES = ["0:00", "9:05", "23:59:59", "24:00", "12:00 AM", "12:30 pm", "13:00 PM", "1:02:03.5PM"]
TIMES += ["10:00:30Z", "10:00 UTC", "00:30+01:00", "23:00-0530", "10:00:00.123456+02", "10:60", "9"]
STAMPS = [f"{date}{gap}{time}" for date in MOMENTS[:10] for gap in " T" for time in TIMES[:-1]]
FEATURES = ("thousands", "parentheses")


@pytest.mark.parametrize(
    ("kind", "reading", "cells"),
    [
        (Kind.CONTINUOUS, Reading(".", features=FEATURES), NUMBERS),
        (Kind.CONTINUOUS, Reading(",", features=FEATURES), NUMBERS),
        (Kind.CONTINUOUS, Reading(".", ("$",), features=FEATURES), NUMBERS),
        (Kind.CONTINUOUS, Reading(".", ("kg",), features=FEATURES), NUMBERS),
        (Kind.CONTINUOUS, Reading(".", ("%",), features=FEATURES), NUMBERS),
        (Kind.DATE, Reading(), MOMENTS),
        (Kind.DATE, Reading(dates=DAY_FIRST), MOMENTS + STAMPS),
        (Kind.TIME, Reading(), TIMES),
        (Kind.TIMESTAMP, Reading(dates=MONTH_FIRST), MOMENTS + STAMPS),
    ],
    ids=range(9),
)
def test_three_readers_agree(kind, reading, cells, database):
    schema = Schema((Attribute("x", kind, reading=reading),), ("a", "b"), datetime.date(2027, 1, 1))
    field = fields_of(schema)[0]
    field.needs_unit = "%" in reading.units
    expected = {cell: number for cell in cells if (number := field.meaning(cell)) is not None}
    assert 1 < len(expected) < len(cells)

    name = "Number" if kind is Kind.CONTINUOUS else kind.value.title()
    reader = getattr(runtime, name)(*reading[:3], epoch=schema.epoch_day)
    by_python = {}
    for cell in cells:
        with contextlib.suppress(ValueError):
            by_python[cell] = reader.read(cell)
    assert by_python == expected

    given = Step("_given", "", "SELECT x AS id, x AS c0 FROM cases")
    pipeline = Pipeline(DIALECTS[database.dialect], [given], ["c0"])
    read_values(pipeline, schema, [0], strict=False)
    database.load(Table(["x"], ["TEXT"], [[cell] for cell in cells]))
    _, rows = database.query(f"{pipeline.with_clause()} SELECT * FROM _readable")
    assert {cell: float(number) for cell, number in rows} == expected


@pytest.mark.parametrize("kind", [Kind.CONTINUOUS, Kind.DATE, Kind.TIME, Kind.TIMESTAMP])
def test_what_is_written_reads_back_exactly(kind):
    rng = random.Random(0)
    field = fields_of(Schema((Attribute("x", kind),), ("a", "b"), datetime.date(2027, 1, 1)))[0]
    draw = {
        Kind.CONTINUOUS: lambda: round(rng.gauss() * 10 ** rng.randint(-9, 20), rng.randint(0, 25)),
        Kind.DATE: lambda: rng.randint(307, 3_000_000),
        Kind.TIME: lambda: rng.randrange(86400),
        Kind.TIMESTAMP: lambda: rng.randint(-(10**8), 10**8),
    }[kind]
    numbers = np.array([draw() for _ in range(5000)], float)
    lines = case_lines([(None, numbers, field.format, False)], len(numbers)).decode().splitlines()
    assert list(map(field.meaning, lines)) == numbers.tolist()
