"""The layering of the code, and the truth of the manual."""

import ast
import re
import shlex
import subprocess
import sys

import pytest
from support.reference_data import ROOT

from c45py.cli.main import COMMANDS, load_command
from c45py.cli.manpage import man_page

FRONT_ENDS = ["estimators", "cli"]
LAYERS = ["data", "io", "models", "learn", "select", "evaluate", "report", "export", "kinds"]
LAYERS += ["cluster", *FRONT_ENDS]


def imports(source):
    """Each dotted name that it imports, however the import is spelt."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def packages_imported(source):
    return {name.split(".")[1] for name in imports(source) if name.startswith("c45py.")}


@pytest.mark.parametrize(
    "line",
    [
        "import c45py.cli.main",
        "import os, c45py.cli as c",
        "from c45py import cli",
        "lazy from c45py.cli.main import run",
        "def f():\n from c45py.cli import main",
    ],
)
def test_every_form_of_import_is_seen(line):
    assert packages_imported(line) == {"cli"}


def test_layers_import_only_from_below():
    """The modules at the top of the package are below every layer, but for its lazy names."""
    for path in (ROOT / "c45py").rglob("*.py"):
        layer = path.relative_to(ROOT / "c45py").parts[0]
        if layer not in ("__main__.py", "_kernels"):
            above = LAYERS if layer.endswith(".py") else LAYERS[LAYERS.index(layer) + 1 :]
            barred = {*above, *FRONT_ENDS} - {"estimators" if layer == "__init__.py" else layer}
            assert not packages_imported(path.read_text()) & barred, path


def test_tests_do_not_import_the_benchmarks():
    benchmarks = {"benchmarks", *(path.stem for path in (ROOT / "benchmarks").glob("*.py"))}
    for path in (ROOT / "tests").rglob("*.py"):
        assert not {name.split(".")[0] for name in imports(path.read_text())} & benchmarks, path


def test_all_below_the_command_line_loads_on_the_fuzzers_python():
    version = tuple(map(int, (ROOT / "fuzz" / ".python-version").read_text().split(".")))
    paths = [*(ROOT / "c45py").rglob("*.py"), *(ROOT / "fuzz").glob("*.py")]
    for path in (p for p in paths if p.parent.name != "cli" and p.name != "__main__.py"):
        ast.parse(path.read_text(), str(path), feature_version=version)
        assert "cli" not in packages_imported(path.read_text()), path


def test_help_does_not_wait_for_numpy():
    script = "import sys\nfrom c45py.cli.main import COMMANDS, main\n"
    script += "for name in COMMANDS: main([name, '-h'])\nsys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_the_man_page_is_current():
    assert (ROOT / "man" / "c45py.1").read_text() == man_page(), "run `make man`"


def test_every_option_has_help_and_is_in_the_manual():
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    for command in map(load_command, COMMANDS):
        for option in (p for p in command.params if p.param_type_name == "option"):
            assert option.help
            assert any(re.search(f"`{name}[ `]", manual) for name in option.opts), option.opts


def test_every_link_in_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}

    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [
        page for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme
    ]


@pytest.mark.parametrize("page", ["tutorial.md", "trees.md", "small-models.md"])
def test_the_worked_examples(samples, page):
    """Each `$` line is run, and its output must match, with `...` for any lines left out."""
    text = (ROOT / "docs" / page).read_text()
    sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
    assert len(steps) > 1
    for command, shown in steps:
        script = f'c45py() {{ {shlex.quote(sys.executable)} -m c45py "$@"; }}; {command}'
        done = subprocess.run(["sh", "-c", script], capture_output=True, text=True)
        output = "".join(line.rstrip() + "\n" for line in (done.stderr + done.stdout).splitlines())
        parts = (re.escape(part.expandtabs()) for part in re.split(r"(?m)^\.\.\.\n", shown))
        assert re.fullmatch("(?s:.*)".join(parts), output.expandtabs()), command
