"""c45py predict: score cases with a saved classifier."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from c45py.cli import lists, option_tools, options
from c45py.cli.console import warn
from c45py.cli.loading import input_paths, working
from c45py.cli.option_tools import is_given
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.saved_model import load_chosen, model_options
from c45py.data.readings import TableSettings
from c45py.errors import MOST_SHOWN, did_you_mean, first_few, quoted
lazy from c45py.cli.interactive import Dialogue
lazy from c45py.data.schema import Schema
lazy from c45py.evaluate.drift import CLASSES
lazy from c45py.io import scoring
lazy from c45py.kinds.table import kind_of
lazy from c45py.report.predicting import Prediction, Request
lazy from c45py.workers import Workers

FOR_FILES = (
    "cases",
    "layout",
    "probabilities",
    "explain",
    *lists.NAMES,
    "strict",
    "allow_drift",
    "output",
    "dates",
    "sheet",
    "encoding",
)


@click.command(no_args_is_help=True)
@click.argument("cases", required=False)
@model_options
@option_tools.option(
    "--format",
    "layout",
    type=click.Choice(["csv", "jsonl", "sample"]),
    default="csv",
    show_default=True,
    help="CSV, JSON Lines, or the layout of C5.0's sample program.",
)
@option_tools.flag("--probabilities", help="Add each class's probability.")
@option_tools.flag(
    "--explain", help="Add the path taken, the rules that fired, or the main attributes."
)
@lists.list_options
@option_tools.flag(
    "--strict",
    help="Fail, not warn, on a new category, or on cases grossly unlike those of training.",
)
@option_tools.option(
    "--allow-drift",
    type=lists.names,
    metavar="A,B",
    help="Let these attributes differ from training; also `predicted` for the classes, or `all`.",
)
@options.table_options
@option_tools.flag("--interactive", help="Ask for one case's values, then offer to change one.")
@options.output_options
@click.pass_context
def predict(context: click.Context, /, stem: str | None, cases: str | None, **given: Any) -> None:
    """Score the cases in CASES, by default STEM.cases; - is standard input.

    They may be laid out as in STEM.data, or be any table that import reads, with or without the
    class.
    """
    if given["interactive"] and any(is_given(context, name) for name in FOR_FILES):
        raise click.UsageError("--interactive takes no cases, and no options about them.")
    lists.check_list_options(context)
    if given["model"] and not (stem or cases or given["interactive"]):
        raise click.UsageError("name the file of cases to score, or - for standard input.")
    model, model_path = load_chosen(stem, given)
    path = cases or f"{stem}.cases"
    if given["interactive"]:
        Dialogue(model, Workers().alone()).run()
        return
    check_outputs([given["output"]], [*input_paths(stem, [model_path]), path])
    prediction = Prediction(model, kind_of(model.classifier), _request(model.schema, given), warn)
    quiet = not given["output"] and sys.stdout is not None and sys.stdout.isatty()
    with working(given["threads"], show_progress=not quiet, scores=True) as workers:
        write_outputs({}, prediction.rows(path, workers), given["output"])


def _request(schema: Schema, given: dict[str, Any]) -> Request:
    settings = TableSettings(sheet=given["sheet"], encoding=given["encoding"])
    rank_by, threshold = given["rank_by"], given["threshold"]
    return Request(
        given["layout"],
        given["probabilities"],
        given["explain"],
        scoring.Request(given["strict"], given["dates"], settings, given["keep_columns"] or ()),
        given["reasons"] or 0,
        None if rank_by is None else _place("--rank-by", rank_by, schema.classes, "class"),
        given["top"],
        threshold and (_place("--threshold", threshold[0], schema.classes, "class"), threshold[1]),
        _allowed_drift(schema, given["allow_drift"] or ()),
    )


def _allowed_drift(schema: Schema, names: tuple[str, ...]) -> Sequence[str]:
    choices = [*(attribute.name for attribute in schema.attributes), CLASSES]
    if names == ("all",) and "all" not in choices:
        return choices
    return [choices[_place("--allow-drift", name, choices, "attribute")] for name in names]


def _place(option: str, name: str, choices: Sequence[str], noun: str) -> int:
    if name not in choices:
        hint = did_you_mean(name, choices) or f"; it has {first_few(choices, MOST_SHOWN)}"
        raise click.UsageError(f"{option}: the model has no {noun} {quoted(name)}{hint}.")
    return choices.index(name)
