"""Importing on one thread while another reads a large file."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import saved
from processes import run
from support.synthetic import write_application

from c45py.cli.preloading import LARGE_FILE


@pytest.fixture
def large_stem():
    write_application(Path("t"), 3, cases=140_000, unknown=0.05)
    assert Path("t.data").stat().st_size > LARGE_FILE


def test_the_reader_loads_without_numpy():
    script = "import sys, c45py.cli.train, c45py.io.application; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_numpy_is_whole_though_parts_of_it_wait():
    script = """
import sys
from c45py.cli.preloading import import_numpy
import_numpy()
assert sys.get_lazy_imports() == "normal" and "numpy._core._add_newdocs" not in sys.modules
import numpy, pandas
assert all(hasattr(numpy, name) for name in numpy.__all__)
assert pandas.Series([1, 2]).to_numpy().sum() == numpy.linalg.norm([3])
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("options", ["", "-r", "-S 50 -I 1"])
def test_it_changes_nothing(large_stem, c45py, options):
    assert run(f"-f t --model preloaded {options}").status == 0
    assert c45py("-f t --model plain", options).status == 0
    assert saved("preloaded") == saved("plain")


def test_an_early_error_does_not_wait_or_show_a_traceback(large_stem):
    Path("t.names").write_text("a, b.\nx continuous.\n")
    result = run("-f t")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "t.names, line 2" in result.err


def test_a_module_that_fails_is_met_again_by_the_run(large_stem):
    prelude = "import sys; sys.modules['c45py.report.text'] = None"
    result = run("-f t", prelude=prelude)
    assert result.status == 1
    assert result.err.count("ModuleNotFoundError") == 1
    assert not Path("t.tree").exists()
