"""c45py select: choose attributes, and say how."""

import os
from collections.abc import Iterable
from typing import Any

import click

from c45py.cli import learning_options, option_tools, options
from c45py.cli.help_layout import CommandWithHeadings
from c45py.cli.loading import input_paths, read_stem, working
from c45py.cli.outputs import check_outputs, check_replaceable, write_outputs
from c45py.cli.parameters import check_options, chosen_learners, make_pipeline
from c45py.errors import InputError
from c45py.parameters import SEEDS
from c45py.select.parameters import SELECTORS
lazy from c45py.data.splits import sample
lazy from c45py.io.application import TestFile
lazy from c45py.io.names.rewriting import COPIED_SUFFIXES, limited_copy
lazy from c45py.report import selection_text
lazy from c45py.report.json_document import dump
lazy from c45py.report.json_report import selection_record
lazy from c45py.select.selection import select as choose


@click.command(cls=CommandWithHeadings, no_args_is_help=True)
@options.stem_option("Read STEM.names and STEM.data, and STEM.costs if it exists.")
@options.input_options
@option_tools.option(
    "--method",
    "select",
    type=click.Choice(SELECTORS),
    default="cfs",
    show_default=True,
    help="How to choose. The last five rank the attributes, and need --keep.",
)
@learning_options.search_options
@learning_options.learner_option
@learning_options.growth_options
@options.sample_option
@options.seed_option("Seed for -S and the inner cross-validations; by default 0.")
@option_tools.option(
    "--write",
    metavar="NEWSTEM",
    help="Copy the stem's files to NEWSTEM, with only the chosen attributes included.",
)
@option_tools.flag("--force", help="Let --write replace existing files.")
@options.common_options
@click.pass_context
def select(context: click.Context, /, stem: str, write: str | None, **given: Any) -> None:
    """Choose the attributes worth learning from, using the cases of STEM.data.

    No classifier is saved; to build one from the chosen attributes, give --select when building.
    --learner and its options set the classifier with which wrapper and mrmr try attributes.
    """
    (given["learner"],) = chosen_learners(context)
    check_options(context, [given["learner"]], [given["select"]], learns=False)
    if given["force"] and not write:
        raise click.UsageError("--force applies only with --write.")

    copies = [write + suffix for suffix in (".names", *COPIED_SUFFIXES)] if write else []
    check_outputs([*copies, given["output"]], input_paths(stem))
    made = [path for path in copies if os.path.exists(stem + os.path.splitext(path)[1])]
    check_replaceable(made, copies, given["force"])

    with working(given["threads"]) as workers:
        application = read_stem(stem, given, workers, TestFile.IGNORED)
        view = application.data.view()
        learner, selector = make_pipeline(given, given["learner"], given["select"])
        assert selector
        if given["sample"]:
            view, _ = sample(view, given["sample"], (given["seed"] or 0) % SEEDS)
        if len(view.rows) < 2:
            raise InputError(f"{stem}.data gives fewer than 2 cases; use more, or a larger -S")
        selection = choose(view, selector, learner, workers)
    origin = f"c45py select --method {selector.name}"
    files = limited_copy(stem, view.schema, selection.kept, origin) if write else {}
    report: Iterable[str]
    if given["json"]:
        report = dump("selection", selection_record(selection, view.schema))
    else:
        report = "".join(selection_text.search_text(selection, view.schema)).lstrip("\n")
    write_outputs(
        {f"{write}{end}": content for end, content in files.items()},
        report,
        given["output"],
        application=bool(files),
    )
