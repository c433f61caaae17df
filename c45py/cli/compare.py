"""c45py compare: ways of building a model, on shared random splits."""

import re
from collections.abc import Iterable
from typing import Any

import click

from c45py.cli import learning_options, option_tools, options
from c45py.cli.console import tell
from c45py.cli.help_layout import CommandWithHeadings
from c45py.cli.line_up import check_against, line_up_entries
from c45py.cli.loading import (
    input_paths,
    read_stem,
    refuse_chosen_attributes,
    warn_of_copies,
    working,
)
from c45py.cli.option_tools import echoed_options
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.parameters import check_options, chosen_learners, make_pipeline
from c45py.errors import InputError, quoted
from c45py.learn.parameters import LEARNERS, C50Parameters
from c45py.parameters import SEEDS
from c45py.select.parameters import SELECTORS
lazy from c45py.evaluate.comparison import compare as run
lazy from c45py.evaluate.entries import Entry
lazy from c45py.io.application import TestFile
lazy from c45py.report import comparison
lazy from c45py.report.html.comparison_page import comparison_page
lazy from c45py.report.html.line_up_page import line_up_page
lazy from c45py.report.json_document import dump
lazy from c45py.report.line_up import line_up_text

EPILOG = """\b
Examples:
  c45py compare -f hypothyroid --all --html sizes.html
  c45py compare -f hypothyroid --try "" --try "-m 20" --try "--max-leaves 8"
  c45py compare -f vote --train 218 -f hypothyroid --train 50% \\
    --learner naive-bayes --learner c4.5 --select cfs --select wrapper
"""


@click.command(cls=CommandWithHeadings, epilog=EPILOG, no_args_is_help=True)
@option_tools.option(
    "-f",
    "--filestem",
    "stems",
    required=True,
    multiple=True,
    metavar="STEM",
    help="The files to read; STEM.test is pooled with STEM.data. May be repeated.",
)
@option_tools.option(
    "--train",
    multiple=True,
    metavar="SIZE",
    help="Training cases in each split, as a count or a percentage such as 50%; by default two"
    " thirds. Give it once, or once for each stem.",
)
@option_tools.option(
    "--runs",
    type=click.IntRange(2, 10_000),
    metavar="N",
    default=10,
    show_default=True,
    help="How many random splits to make.",
)
@option_tools.option(
    "--try",
    "tries",
    multiple=True,
    metavar="OPTIONS",
    help="The options that build one model, as one quoted argument; if empty, the default tree."
    " May be repeated.",
)
@option_tools.flag(
    "--all",
    help="Try a baseline, small trees, a scorecard, the tree, rules, boosting and the forest.",
)
@option_tools.option(
    "--learner",
    type=click.Choice(LEARNERS),
    multiple=True,
    default=[C50Parameters.name],
    show_default=True,
    help="A kind of classifier to try. May be repeated.",
)
@option_tools.option(
    "--select",
    type=click.Choice(SELECTORS),
    multiple=True,
    help="A selector to compare with no selection. May be repeated.",
)
@options.input_options
@learning_options.search_options
@learning_options.growth_options
@learning_options.ensemble_options
@options.seed_option("Seed for the splits and the inner cross-validations; by default 0.")
@options.scheduler_option
@option_tools.flag("--csv", help="Write a row for each stem and model as CSV.")
@options.html_option
@options.common_options
@click.pass_context
def compare(context: click.Context, /, stems: tuple[str, ...], runs: int, **given: Any) -> None:
    """Compare models on the same random splits.

    --try and --all set size against quality, and name the smallest model that the data cannot
    tell from the best. Without them, each --learner is tried with and without each --select.
    """
    is_line_up = bool(given["tries"] or given["all"])
    entries = line_up_entries(context) if is_line_up else _learners_by_selectors(context)
    sizes = _sizes(given["train"], stems)
    if given["csv"] and given["json"]:
        raise click.UsageError("choose one of --csv and --json.")

    check_outputs([given["output"], given["html"]], [p for s in stems for p in input_paths(s)])
    seed = (given["seed"] or 0) % SEEDS
    with working(given["threads"], scheduler=given["scheduler"]) as workers:
        # Everything is read first, so that a bad file does not waste a long run.
        applications = [read_stem(stem, given, workers, TestFile.POOLED) for stem in stems]
        for application in applications:
            refuse_chosen_attributes(application)
            check_against(application, entries)
            warn_of_copies(application.data.view(), None, f"{application.stem}: ")
            if name := application.data.group_name:
                tell("note", f"{application.stem}: cases that share {quoted(name)} stay together")
            if application.schema.case_weight is not None:
                tell(
                    "note", f"{application.stem}: held-out cases count equally, whatever they weigh"
                )
        jobs = [
            (a, _count(s, a.stem, len(a.data))) for a, s in zip(applications, sizes, strict=True)
        ]
        measures = bool(is_line_up or given["json"] or given["csv"] or given["html"])
        outcomes = [
            outcome for job in jobs for outcome in run(*job, entries, runs, seed, workers, measures)
        ]
    report: Iterable[str]
    if given["json"]:
        results = [comparison.outcome_record(outcome) for outcome in outcomes]
        tallies = comparison.tally_records(outcomes)
        report = dump(
            "comparison", {"runs": runs, "seed": seed, "results": results, "totals": tallies}
        )
    elif given["csv"]:
        report = comparison.comparison_csv(outcomes)
    else:
        text = line_up_text if is_line_up else comparison.comparison_text
        report = "".join(text(outcomes, runs, seed))
    files = {}
    if given["html"]:
        lines = [
            f"{runs} random splits, seed {seed}",
            *echoed_options(context, "seed"),
        ]
        files[given["html"]] = (line_up_page if is_line_up else comparison_page)(outcomes, lines)
    write_outputs(files, report, given["output"])


def _learners_by_selectors(context: click.Context) -> list[Entry]:
    given = context.params
    learners, selectors = chosen_learners(context), list(dict.fromkeys(given["select"]))
    check_options(context, learners, selectors)
    entries = []
    for learner in learners:
        entries.append(plain := Entry(learner, make_pipeline(given, learner, None)))
        entries += [
            Entry(f"{learner} with {each}", make_pipeline(given, learner, each), unselected=plain)
            for each in selectors
        ]
    return entries


def _sizes(sizes: tuple[str, ...], stems: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(stems)) < len(stems):
        raise click.UsageError("a stem is given twice.")
    if len(sizes) not in (0, 1, len(stems)):
        raise click.UsageError(f"give --train once, or {len(stems)} times: once for each stem.")
    for size in sizes:
        if not re.fullmatch(r"[0-9]{1,12}|[0-9]{1,2}(\.[0-9]+)?%", size):
            raise click.UsageError(
                f"--train {size} is neither a count nor a percentage such as 50%."
            )
    return sizes if len(sizes) > 1 else (sizes or ("",)) * len(stems)


def _count(size: str, stem: str, n_cases: int) -> int:
    if size.isdigit():
        count = int(size)
    else:
        count = round(n_cases * (float(size[:-1]) / 100 if size else 2 / 3))
    if not 0 < count < n_cases:
        raise InputError(
            f"{stem} has {n_cases} cases, so training on {count} leaves one side of the split"
            " empty; change --train"
        )
    return count
