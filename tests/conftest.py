import csv
import io
import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from support.reference_data import ROOT, SHARED_DATA

from c45py.cli.main import main
from c45py.io.application import read_application
from c45py.workers import Workers


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def body(self):
        """The report without its title, options and time."""
        return report_body(self.out)

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def rows(result):
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def report_body(report):
    return report.partition("    Options:\n")[2].partition("\n\n")[2].partition("\n\nTime:")[0]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def c45py(capsys):
    def run(*arguments):
        words = [word for argument in arguments for word in str(argument).split()]
        return Result(main(words), *capsys.readouterr())

    return run


@pytest.fixture
def samples():
    for path in (ROOT / "sample_data").iterdir():
        if path.suffix in (".names", ".data", ".test"):
            shutil.copy(path, ".")


@pytest.fixture
def workers():
    with Workers(2) as threads:
        yield threads


def write(stem="t", **files):
    for suffix, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        Path(f"{stem}.{suffix}").write_bytes(data)


def reference(name):
    """Copies a reference data set into the current folder, or skips the test."""
    if not (SHARED_DATA / name).is_dir():
        pytest.skip("the reference data is not here")
    for path in (SHARED_DATA / name).glob("*.*"):
        shutil.copyfile(path, path.name)
    return name


def load(stem="t", **options):
    with Workers(2) as threads:
        return read_application(str(stem), threads, lambda message: None, **options)


def table(dataset):
    """Each attribute's values, as numbers or words, and the classes."""
    view, columns = dataset.view(), {}
    for number, column in sorted(dataset.columns.items()):
        attribute = dataset.schema.attributes[number]
        values = attribute.values if column.values is None else column.values.tolist()
        columns[attribute.name] = [["?", "N/A", *values][code] for code in view.codes(number)]
    return columns | {"classes": [dataset.schema.classes[label] for label in dataset.labels]}


def saved(path):
    """A model file without what tells one build from the next: its times, and checksums."""
    text = re.sub(r"\Aid=.*\n| [0-9a-f]{8}\n\Z", "", Path(path).read_text())
    return re.sub(r'"(data": ?\{.*?\}|(built|checksum)": ?".*?")', "", text)


def classifier_in(path):
    """The lines of a .tree or .rules file that C5.0 reads, but for the first."""
    return saved(path).partition("\nc45py ")[0]
