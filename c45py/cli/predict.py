"""c45py predict: score cases with a saved classifier."""

import sys
from collections import Counter
from typing import Any

import click

from c45py.cli import options
from c45py.cli.console import warn
from c45py.cli.loading import input_paths, working
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.saved_model import load_chosen, model_options
from c45py.data.readings import TableSettings
from c45py.errors import counted, quoted
lazy from c45py.cli.interactive import Dialogue
lazy from c45py.io import scoring
lazy from c45py.kinds.table import kind_of
lazy from c45py.report.predicting import Request, predicted_rows
lazy from c45py.workers import Workers

FOR_FILES = (
    "cases",
    "layout",
    "probabilities",
    "explain",
    "strict",
    "output",
    "dates",
    "sheet",
    "encoding",
)


@click.command(no_args_is_help=True)
@click.argument("cases", required=False)
@model_options
@options.option(
    "--format",
    "layout",
    type=click.Choice(["csv", "jsonl", "sample"]),
    default="csv",
    show_default=True,
    help="CSV, JSON Lines, or the layout of C5.0's sample program.",
)
@options.flag("--probabilities", help="Add each class's probability.")
@options.flag("--explain", help="Add the path taken, or the rules that fired.")
@options.flag("--strict", help="Fail on a value not seen before, instead of calling it unknown.")
@options.table_options
@options.flag("--interactive", help="Ask for one case's values, and offer what-if retries.")
@options.output_options
@click.pass_context
def predict(context: click.Context, /, stem: str | None, cases: str | None, **given: Any) -> None:
    """Score the cases in CASES, by default STEM.cases; - is standard input.

    They may be laid out as in STEM.data, or be any table that import reads, with or without the
    class.
    """
    if given["interactive"] and any(options.is_given(context, name) for name in FOR_FILES):
        raise click.UsageError("--interactive takes no cases, and no options about them.")
    if given["model"] and not (stem or cases or given["interactive"]):
        raise click.UsageError("name the file of cases to score, or - for standard input.")
    model, model_path = load_chosen(stem, given)
    path = cases or f"{stem}.cases"
    if given["interactive"]:
        Dialogue(model, Workers().alone()).run()
        return
    check_outputs([given["output"]], [*input_paths(stem), model_path, path])
    unseen: Counter[str] = Counter()
    quiet = not given["output"] and sys.stdout is not None and sys.stdout.isatty()
    with working(given["threads"], show_progress=not quiet) as workers:
        settings = TableSettings(sheet=given["sheet"], encoding=given["encoding"])
        reading = scoring.Request(given["strict"], given["dates"], settings)
        request = Request(given["layout"], given["probabilities"], given["explain"], reading)
        rows = predicted_rows(
            model, kind_of(model.classifier), path, request, unseen, workers, warn
        )
        write_outputs({}, rows, given["output"])
    if unseen:
        parts = ", ".join(f"{count} of {quoted(name)}" for name, count in unseen.most_common(5))
        warn(f"read {counted(unseen.total(), 'unseen value')} as unknown ({parts}); --strict fails")
