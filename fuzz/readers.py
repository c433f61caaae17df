"""Each reader as a function of some bytes, and the well-formed inputs that fuzzing starts from.

A reader works in the current folder. It may succeed or raise InputError; all else is a fault.
"""

import contextlib
import json
import re
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from c45py.data.readings import DAY_FIRST, TableSettings
from c45py.data.schema import Schema
from c45py.errors import InputError
from c45py.evaluate.experiment import run_experiment
from c45py.evaluate.plan import Plan
from c45py.io import scoring
from c45py.io.application import read_application
from c45py.io.importing import importing
from c45py.io.importing.request import Request as ImportRequest
from c45py.io.names.grammar import parse_names
from c45py.io.source import Source
from c45py.io.text import Text
from c45py.kinds.table import KINDS, kind_of, load_model, model_file
from c45py.learn.parameters import (
    BayesParameters,
    C45Parameters,
    C50Parameters,
    ForestParameters,
    FuzzyParameters,
    LearnerParameters,
    ScorecardParameters,
    SmallTreeParameters,
)
from c45py.report.predicting import Prediction, Request
from c45py.report.text import text_report
from c45py.select.parameters import Pipeline
from c45py.workers import Workers

NAMES = b"""\
outcome.  | the target
id: label.
size: continuous.
hue: red, green, dark blue.
grade: [ordered] lo, mid, hi.
town: discrete 4.
day: date.
hour: time.
seen: timestamp.
note: ignore.
case weight: continuous.
ratio := (size + 1.5) / int(exp(size % 3)) - 2^2.
late := day > 2024/03/05 and hour >= 02:00:00 or hue = "red" and size <> ?.
outcome: no, yes, maybe.
"""
HEADER = b"id,size,hue,grade,town,day,hour,seen,note,case weight,outcome\n"
COSTS = b"no, yes: 3  | a miss\nmaybe, no: 0.5\nyes, maybe: 1e1.\n"
ARFF = b"""@relation r
@attribute 'a b' numeric % a remark
@attribute day date "dd/MM/yyyy"
@attribute outcome {no,yes}
@data
1.5,13/01/2024,no,{2}
{1 '14/01/2024',2 yes}
?,?,yes
"""
BUILDS = (  # with whether each uses the costs
    (C50Parameters(min_cases=1, global_pruning=False), True),
    (C50Parameters(subsets=True, soft_thresholds=True, min_cases=1), True),
    (C50Parameters(trials=2), False),
    (C50Parameters(rules=True, subsets=True), True),
    (C50Parameters(rules=True, trials=2), False),
    (C45Parameters(), True),
    (BayesParameters(), True),
    (BayesParameters(discretise=True, trials=2), False),
    (FuzzyParameters(depth=2), True),
    (FuzzyParameters(depth=2, rules=True), False),
    (SmallTreeParameters(max_leaves=5), True),
    (ScorecardParameters(max_rules=3), True),
    (ForestParameters(), False),
)


def _case(number: int) -> str:
    size, hue, town, day = number * 7 % 11, number % 3, number % 4, 1 + number * 5 % 13
    outcome = 2 if town == 3 else int(size > 5) if hue else int(day > 6)
    values = [
        f"c{number}",
        "N/A" if number % 19 == 5 else f"{size}.5",
        ("red", "green", "dark blue")[hue],
        ("lo", "mid", "hi")[size // 4],
        ("Ayr", "St\\. Ives", "Ely", "Rye")[town],
        f"2024-03-{day:02}",
        f"0{number % 5}:30:00",
        f"2023/12/{day} 10:{number % 60:02}:00",
        "x",
        str(1 + number % 2),
        ("no", "yes", "maybe")[outcome],
    ]
    if number % 5 == 4:
        values[number // 5 % 9] = "?"
    return ",".join(values) + "\n"


CASES = "".join(map(_case, range(61))).encode()
FEW_CASES = b"".join(CASES.splitlines(keepends=True)[:6])


class Reader(NamedTuple):
    read: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


def _write(**contents: bytes) -> None:
    for suffix, content in contents.items():
        Path(f"t.{suffix}").write_bytes(content)


def _train(parameters: LearnerParameters, use_costs: bool) -> bytes:
    with Workers() as workers:
        application = read_application("t", workers, _ignore, use_costs=use_costs)
        experiment = run_experiment(application, Pipeline(parameters), Plan(), workers)
    text_report(experiment, KINDS[parameters.kind].module, [], 0)
    return b"".join(model_file(experiment.model()))


def _ignore(warning: str) -> None:
    pass


@cache
def _schema() -> Schema:
    return parse_names(Text("t.names", NAMES), _ignore)


def _read_application(lenient: bool) -> None:
    with Workers() as workers:
        read_application("t", workers, _ignore, lenient=lenient)


@cache
def _models() -> list[bytes]:
    _write(names=NAMES, data=CASES, costs=COSTS)
    return [_train(*build) for build in BUILDS]


def signed(model: bytes) -> bytes:
    """With its checksum made right, so that the damage reaches the parser."""
    if model.startswith(b"{"):
        with contextlib.suppress(ValueError, RecursionError):
            record = json.loads(model)
            record.pop("checksum", None)
            record["checksum"] = f"{zlib.crc32(json.dumps(record).encode()):08x}"
            return json.dumps(record).encode()
    elif b"\nc45py " in model:
        body = model.rstrip().rpartition(b" ")[0]
        return b"%s %08x\n" % (body, zlib.crc32(body))
    return model


def _read_names(content: bytes) -> None:
    """Leniently, so that formulas are computed whatever has become of the types."""
    _write(names=content, data=FEW_CASES, costs=b"")
    _read_application(lenient=True)


def _names_seeds() -> list[bytes]:
    classes_first = NAMES.replace(b"outcome.", b"; title\nno, yes, maybe.").rpartition(b"outc")[0]
    return [
        NAMES,
        classes_first + b"attributes excluded: size, hue.\n",
        NAMES.replace(b"outcome.", b"size: 2, 6.5.") + b"attributes included: day, late.",
        b"| Tables to be scored have a decimal comma and the day first.\r\n" + NAMES,
        NAMES.replace(
            b"size: continuous.", b'size: continuous. | read {decimal = ",", units = ["kg"]}'
        ),
        NAMES + b'f := -sin(cos(tan(log(ratio)))) * 1e3 |why\n != N/A or town = "\\Ely".\n',
        NAMES.decode().replace("red", "rosé").encode("utf-16"),
    ]


def _read_cases(content: bytes) -> None:
    """The first byte chooses the reader, its options, and whether it cuts the file into parts."""
    in_parts, choice = divmod(sum(content[:1]) % 8, 4)
    with contextlib.ExitStack() as sizes:
        size = 8 + len(content) // (4 if in_parts else 1)
        sizes.enter_context(patch("c45py.io.cases.reader.BLOCK_BYTES", size))
        sizes.enter_context(patch("c45py.io.cases.blocks.LOOK_AHEAD", 8))
        sizes.enter_context(patch("c45py.io.cases.reader.LEAST_BYTES_PER_FIELD", 0))
        _write(names=NAMES, costs=b"", data=content[1:])
        if choice < 2:
            _read_application(lenient=choice == 1)
        else:
            _read_for_scoring(size, strict=choice == 3)


def _read_for_scoring(block_bytes: int, strict: bool) -> None:
    schema = _schema()
    request = scoring.Request(strict, DAY_FIRST * strict)
    reading = scoring.Scoring(schema, schema.testable, request, _ignore)
    with patch("c45py.io.scoring.BLOCK_BYTES", block_bytes):
        for parser in reading.parsers("t.data"):
            reading.batch(parser, Workers().alone())


def _read_table(content: bytes) -> None:
    """The first byte chooses the options."""
    _write(csv=content[1:])
    choice = sum(content[:1])
    settings = TableSettings(header=choice % 4 > 0)
    asked = ImportRequest(
        "outcome" if choice % 4 > 1 else "11", settings=settings, test_percent=30 * (choice % 8 > 3)
    )
    with (
        contextlib.closing(Source("t.csv", rereads=True)) as source,
        patch("c45py.io.tables.delimited.BLOCK_BYTES", 8 + len(content) // (1 + choice % 3 * 3)),
    ):
        files = importing.Importer(source, asked, Workers().alone(), _ignore).files
        _write(costs=b"", **{suffix[1:]: b"".join(parts) for suffix, parts in files.items()})


def _table_seeds() -> list[bytes]:
    tables = [seed[1:] for seed in _cases_seeds() if seed[0] == 0 and b"outcome" in seed]
    tables += [HEADER + CASES + b"Total,9,,,,,,,,,\n\nSource: none", ARFF]
    return [bytes([choice]) + table for choice in range(8) for table in tables]


def _cases_seeds() -> list[bytes]:
    table = HEADER + FEW_CASES.replace(b"\\. ", b" ")
    forms = [
        FEW_CASES,
        FEW_CASES.replace(b"\n", b". | note\r").replace(b",x,", b",\n x,"),
        re.sub(rb",\w+\n", b"\n", FEW_CASES),
        b"Title\n\n" + re.sub(rb"([^,\n]+)", rb'"\1"', table).replace(b"x", b'a""\nb'),
        table.replace(b",", b";").replace(b".5", b",5").replace(b"2024-03-", b"13/03/20"),
        table.replace(b",", b"\t").replace(b"2024-03-01", b"1 Mar 2024").replace(b"?", b"NA"),
        table.decode().replace("red", "RED").replace(",0.5", ",(€5)").encode("utf-16"),
    ]
    return [bytes([choice]) + form for choice in range(8) for form in forms]


def _read_costs(content: bytes) -> None:
    _write(names=NAMES, data=FEW_CASES, costs=content)
    _train(C50Parameters(min_cases=1), use_costs=True)


def _read_model(content: bytes) -> None:
    _write(names=NAMES, costs=COSTS, cases=CASES, model=signed(content))
    request, workers = Request(probabilities=True, explain=True, n_reasons=2), Workers().alone()
    for stem in (None, "t") if b"schema" in content else ("t",):
        model = load_model("t.model", stem, _ignore)
        kind = kind_of(model.classifier)
        list(Prediction(model, kind, request, _ignore).rows("t.cases", workers))


def _model_seeds() -> list[bytes]:
    def as_c50_writes_them() -> Iterator[bytes]:
        for model in _models():
            if found := re.match(rb'id="[^\n]*( \S+\n.*\n)c45py ', model, re.DOTALL):
                yield b'id="See5/C5.0 2.07 GPL Edition' + found[1]

    return [*_models(), *as_c50_writes_them()]


READERS = {
    "names": Reader(_read_names, _names_seeds),
    "cases": Reader(_read_cases, _cases_seeds),
    "table": Reader(_read_table, _table_seeds),
    "costs": Reader(_read_costs, lambda: [COSTS, b'"NO", Yes: 0\r\nyes,no:1e-12\rno,no:1e12']),
    "model": Reader(_read_model, _model_seeds),
}


def accepts(reader: str, content: bytes) -> bool:
    try:
        READERS[reader].read(content)
    except InputError:
        return False
    return True
