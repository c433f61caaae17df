"""c45py train: build a classifier, report on it, and save it."""

import contextlib
import operator
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from c45py.cli import learning_options, option_tools, options
from c45py.cli.console import tell, warn
from c45py.cli.gates import check_requirements, exiting_if_unmet
from c45py.cli.help_layout import CommandWithHeadings
from c45py.cli.loading import (
    input_paths,
    read_stem,
    refuse_chosen_attributes,
    warn_of_copies,
    working,
)
from c45py.cli.option_tools import echoed_options, given_options
from c45py.cli.outputs import Content, check_outputs, drafted, write_outputs
from c45py.cli.parameters import checked_choices, make_pipeline
from c45py.errors import InputError, quoted
from c45py.evaluate.plan import Plan
from c45py.parameters import SEEDS
from c45py.select.parameters import Pipeline
lazy from c45py.data.relevance import noisy_attributes
lazy from c45py.evaluate.experiment import Experiment, run_experiment
lazy from c45py.evaluate.requirements import Check
lazy from c45py.io.application import TestFile
lazy from c45py.kinds.table import KINDS, model_file
lazy from c45py.report.html.experiment_page import experiment_page
lazy from c45py.report.json_report import json_report
lazy from c45py.report.presenter import Presenter
lazy from c45py.report.text import text_report

DEFAULT_FOLDS = 10
HELP = """Build a classifier from STEM.names and STEM.data, report on it, and save it.

\b
Examples:
  c45py -f hypothyroid                  a tree, saved as hypothyroid.tree
  c45py -f hypothyroid -r               rules, saved as hypothyroid.rules
  c45py -f hypothyroid --max-leaves 8   a tree of at most 8 leaves
  c45py -f hypothyroid -b 10            ten boosted trees
  c45py -f hypothyroid -X 10 -I 1       a repeatable cross-validation

\b
Other commands, each with its own -h:
  c45py import    make STEM.names and STEM.data from a table
  c45py evaluate  judge saved classifiers on labelled cases
  c45py predict   score cases with a saved classifier
  c45py export    write a saved classifier as SQL, Python, DOT, JSON or CSV
  c45py select    choose attributes
  c45py rank      score each attribute
  c45py compare   compare models on the same splits
"""
EPILOG = """Results go to standard output, and everything else to standard error. The exit status is
0 for success, 1 for bad input or a failed write, 2 for a wrong command line, and 3 for an unmet
--require.
"""


@click.command(cls=CommandWithHeadings, help=HELP, epilog=EPILOG, no_args_is_help=True)
@options.stem_option("Read STEM.names and STEM.data, and STEM.test and STEM.costs if they exist.")
@options.input_options
@learning_options.building_options
@options.evaluation_options
@options.scheduler_option
@options.require_option("on held-out cases, and save the classifier only if it does")
@options.positive_option
@option_tools.option(
    "--model", metavar="FILE", help="Save the classifier as FILE, not beside the data."
)
@options.html_option
@options.html_cases_option
@options.common_options
@click.pass_context
def train(context: click.Context, /, stem: str, **given: Any) -> None:
    started = time.monotonic()
    given["learner"], method = checked_choices(context)
    _check_evaluation_options(stem, given)
    _check_html_cases(given)

    plan = _plan(given)._replace(
        measures=_wants_measures(given),
        positive=given["positive"],
        needs_held_out=bool(given["require"]),
    )
    seed = given["seed"] if plan.seed is None else plan.seed  # so that the report's repeats the run
    pipeline = make_pipeline(given | {"seed": seed}, given["learner"], method)
    test_file = TestFile.POOLED if plan.folds else TestFile.APART
    files: dict[str, Content] = {}
    cleanup = context.with_resource(contextlib.ExitStack())
    with working(given["threads"], scheduler=given["scheduler"]) as workers:
        test_file = TestFile.IGNORED if plan.sample_percent else test_file
        holds_out = plan.seed is not None
        splits = holds_out or bool(method) or pipeline.learner.has_inner_folds
        application = read_stem(
            stem, given, workers, test_file, splits, plan.measures, _later_modules(pipeline, plan)
        )
        kind, suffix = KINDS[pipeline.learner.kind]
        model_path = None if plan.folds else given["model"] or stem + suffix
        if holds_out or given["calibrate"]:
            refuse_chosen_attributes(application)
        check_outputs([model_path, given["output"], given["html"]], input_paths(stem))
        experiment = run_experiment(application, pipeline, plan, workers)
        checks, failures = _checks(given["require"], experiment)
        if model_path and failures:
            failures.append(
                f"{model_path} was not {'replaced' if os.path.exists(model_path) else 'saved'}"
            )
        model = experiment.model(workers) if model_path and not failures else None
        if given["html"]:
            workers.progress("Making the page", 0, 1)
            lines = _option_lines(context, plan, omit="stem")  # its folders are private
            files[given["html"]] = experiment_page(
                experiment, kind, lines, checks, given["html_cases"], workers
            )
        warns_of_noise = given["learner"] in ("c5.0", "c4.5") and not method
        jobs: list[Callable[[], Any]] = [
            lambda: (
                drafted(model_path, model_file(model), cleanup) if model_path and model else None
            ),
            lambda: _report(context, experiment, kind, checks, started),
            lambda: _noise_warnings(experiment) if warns_of_noise else [],
        ]
        cases = experiment.cases
        threads = workers.for_cells(len(cases.rows) * len(cases.attributes))
        saved, report, warnings = threads.map(operator.call, jobs)
        if model_path and saved:
            files = {model_path: saved} | files

    remarks = Counter(remark for fit in experiment.fits for remark in fit.training.remarks)
    for remark, count in remarks.items():
        tell("note", f"in {count} of the folds, {remark}" if plan.folds else remark)
    for warning in warnings:
        warn(warning)
    if plan.folds or (experiment.test and len(experiment.test.rows)):
        warn_of_copies(experiment.cases, None if plan.folds else experiment.test)
    with exiting_if_unmet(failures):
        write_outputs(files, report, given["output"])


def _later_modules(pipeline: Pipeline, plan: Plan) -> list[str]:
    """Those of the usual large runs. Any others are imported when they are needed."""
    modules = ["c45py.evaluate.experiment", "c45py.kinds.table", "c45py.report.text"]
    if pipeline.learner.kind == "rules":
        modules += ["c45py.learn.rules", "c45py.report.rules_text"]
    if plan.seed is not None:
        modules.append("c45py.data.splits")
    if not plan.folds:
        modules += ["c45py.report.tree_text", "c45py.models.files.c50_writer"]
    return modules


def _wants_measures(given: dict[str, Any]) -> bool:
    return bool(given["json"] or given["html"] or given["require"])


def _checks(requirements: Sequence[str], experiment: Experiment) -> tuple[list[Check], list[str]]:
    """With a message for each that failed."""
    if not (requirements and experiment.measured):
        return [], []
    classes = experiment.application.schema.classes
    return check_requirements(requirements, experiment.measured, classes, "on the held-out cases")


def _noise_warnings(experiment: Experiment) -> list[str]:
    attributes = [experiment.cases.schema.attributes[n] for n in noisy_attributes(experiment.cases)]
    return [
        f"attribute {quoted(attribute.name)} has {len(attribute.values)} values with no"
        " relation to the class, which can spoil a tree; declare it as `ignore`, or use -w"
        for attribute in attributes
    ]


def _check_evaluation_options(stem: str, given: dict[str, Any]) -> None:
    if given["model"] == "-":
        raise click.UsageError("--model takes the name of a file; standard output has the report.")
    if given["model"] and (given["folds"] or given["repeats"]):
        raise click.UsageError("--model does not apply to cross-validation, which saves nothing.")
    if given["scheduler"] and not (given["folds"] or given["repeats"]):
        raise click.UsageError("--scheduler runs the folds of -X or --repeats; give one of those.")
    if given["positive"] is not None and not _wants_measures(given):
        raise click.UsageError(
            "--positive applies to the measures of --json, --html and --require."
        )
    holds_out = given["sample"] or given["folds"] or given["repeats"]
    if given["require"] and not (holds_out or os.path.lexists(f"{stem}.test")):
        raise InputError(
            f"--require judges held-out cases, but there is no {stem}.test; add it, as import"
            " --test does, or hold some out with -S or -X"
        )
    if given["utility"] == learning_options.BARE:
        if given["sample"]:
            raise click.UsageError("a bare -u evaluates on STEM.test, which -S does not read.")
        if not os.path.exists(f"{stem}.test"):
            raise InputError(f"there is no {stem}.test for -u to evaluate on; add it, or drop -u")


def _check_html_cases(given: dict[str, Any]) -> None:
    if not given["html_cases"]:
        return
    if not given["html"]:
        raise click.UsageError("--html-cases adds to the page of --html FILE; give that too.")
    if given["folds"] or given["repeats"]:
        raise click.UsageError(
            "--html-cases does not apply to cross-validation, whose page shows no classifier."
        )
    if given["learner"] in ("naive-bayes", "forest"):
        raise click.UsageError(
            f"--html-cases does not apply to {given['learner']}, whose page has no leaves or rules."
        )


def _plan(given: dict[str, Any]) -> Plan:
    folds = given["folds"] or (DEFAULT_FOLDS if given["repeats"] else None)
    if not (folds or given["sample"]):
        return Plan()
    seed = given["seed"]
    if seed is None:
        seed = 0 if given["repeats"] else int(time.time())
    return Plan(given["sample"], folds, given["repeats"], seed % SEEDS)


def _report(
    context: click.Context,
    experiment: Experiment,
    kind: Presenter,
    checks: list[Check],
    started: float,
) -> Iterable[str]:
    if context.params["json"]:
        return json_report(experiment, kind, given_options(context), checks, started)
    return text_report(experiment, kind, _option_lines(context, experiment.plan), started)


def _option_lines(context: click.Context, plan: Plan, omit: str = "") -> list[str]:
    lines = echoed_options(context, omit)
    if plan.seed is not None and context.params["seed"] is None:
        lines.append(f"Random seed {plan.seed}")
    return lines
