"""The layering of the code, and the truth of the manual."""

import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

from c45py.cli.main import COMMANDS, load_command
from c45py.cli.manpage import man_page

LAYERS = ["data", "models", "learn", "select", "evaluate", "report", "cli"]


@pytest.mark.parametrize("layer", LAYERS)
def test_layers_import_only_from_below(layer):
    above = tuple(f"c45py.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    paths = list((ROOT / "c45py" / layer).rglob("*.py"))
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                assert not node.module.startswith(above), f"{path.name} imports {node.module}"


def test_the_man_page_is_current():
    assert (ROOT / "man" / "c45py.1").read_text() == man_page(), "run `make man`"


def test_every_option_has_help_and_is_in_the_manual():
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    for command in map(load_command, COMMANDS):
        for option in (p for p in command.params if p.param_type_name == "option"):
            assert option.help
            assert any(re.search(f"`{name}[ `]", manual) for name in option.opts), option.opts


def test_the_tutorial(samples):
    """Each `$` line is run, and its output must match, with `...` for any lines left out."""
    tutorial = (ROOT / "docs" / "tutorial.md").read_text()
    sessions = "".join(re.findall(r"```console\n(.*?)```", tutorial, re.DOTALL))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
    assert len(steps) > 8
    for command, shown in steps:
        script = f'c45py() {{ {shlex.quote(sys.executable)} -m c45py "$@"; }}; {command}'
        done = subprocess.run(["sh", "-c", script], capture_output=True, text=True)
        output = "".join(line.rstrip() + "\n" for line in (done.stderr + done.stdout).splitlines())
        parts = (re.escape(part.expandtabs()) for part in re.split(r"(?m)^\.\.\.\n", shown))
        assert re.fullmatch("(?s:.*)".join(parts), output.expandtabs()), command
    assert Path("hypothyroid.rules").exists()
