"""c45py evaluate: judge saved classifiers on labelled cases."""

import functools
import os
from typing import Any

import click

from c45py.cli import option_tools, options
from c45py.cli.console import warn
from c45py.cli.gates import check_requirements, exiting_if_unmet
from c45py.cli.loading import input_paths, working
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.saved_model import load_chosen
from c45py.data.readings import TableSettings
from c45py.errors import InputError
lazy from c45py.evaluate.saved_models import Judgement, judge
lazy from c45py.io import labelled, scoring
lazy from c45py.models.model import Model
lazy from c45py.report.html.judgement_page import judgement_page
lazy from c45py.report.judgement import judgement_json, judgement_text

EPILOG = """\b
Examples:
  c45py evaluate -f hypothyroid
  c45py evaluate --model old.tree --model new.tree march.csv --html march.html
  c45py evaluate --model new.tree march.csv --require 'auc>=0.8'
"""


@click.command(epilog=EPILOG, no_args_is_help=True)
@click.argument("cases", required=False)
@option_tools.option(
    "-f",
    "--filestem",
    "stem",
    metavar="STEM",
    help="Judge the classifier last built for STEM, by default on STEM.test.",
)
@option_tools.flag("-r", "--rules", help="Judge the saved rules, even if a tree is newer.")
@option_tools.option(
    "--model",
    multiple=True,
    metavar="FILE",
    help="Judge the classifier in FILE. If repeated, each is compared with the first.",
)
@options.positive_option
@options.require_option("for every classifier")
@option_tools.option(
    "--group",
    metavar="ATTR",
    help="In the intervals, treat cases with the same ATTR as related. By default ATTR is the"
    " label, such as a customer's ID; `none` turns that off.",
)
@option_tools.flag(
    "--lenient", help="Read bad values as unknown, and leave out cases of an undeclared class."
)
@options.table_options
@options.html_option
@options.common_options
def evaluate(stem: str | None, cases: str | None, **given: Any) -> None:
    """Judge saved classifiers on the labelled cases in CASES, by default STEM.test.

    They may be laid out as in STEM.data, or be any table that import reads; - is standard input.
    """
    if given["model"] and not (stem or cases):
        raise click.UsageError("name the file of labelled cases, or - for standard input.")
    models, path = _load(stem, given), cases or f"{stem}.test"
    if not (cases or os.path.lexists(path)):
        raise InputError(f"there is no {path}; name a file of labelled cases")
    check_outputs([given["output"], given["html"]], [*input_paths(stem, models), path])
    settings = TableSettings(sheet=given["sheet"], encoding=given["encoding"])
    reading = scoring.Request(dates=given["dates"], settings=settings)
    request = labelled.Request(reading, given["lenient"], given["group"])
    with working(given["threads"], scores=True) as workers:
        warn_once = functools.cache(warn)  # the file may be read once for each model
        judgement = judge(models, path, request, given["positive"], workers, warn_once)
    _check_held_out(judgement, bool(given["require"]))

    checks, failures = {}, []
    for model in judgement.models:
        measured, where = model.assessment.measured, f"by {model.path}"
        checks[model.path], unmet = check_requirements(
            given["require"], measured, judgement.classes, where
        )
        failures += unmet
    files = {given["html"]: judgement_page(judgement, checks)} if given["html"] else {}
    report = (judgement_json if given["json"] else judgement_text)(judgement, checks)
    with exiting_if_unmet(failures):
        write_outputs(files, report, given["output"])


def _load(stem: str | None, given: dict[str, Any]) -> dict[str, Model]:
    paths = given["model"]
    if len(set(paths)) < len(paths):
        raise click.UsageError("a model is given twice.")
    loaded = (load_chosen(stem, given | {"model": path}) for path in paths or [None])
    return {path: model for model, path in loaded}


def _check_held_out(judgement: Judgement, is_gated: bool) -> None:
    for model in (model for model in judgement.models if model.is_trained_on_cases):
        fact = f"{model.path} was built from {judgement.path}"
        if is_gated:
            raise InputError(f"--require judges held-out cases, but {fact}")
        warn(f"{fact}, so expect it to do worse on new cases")
