"""c45py export: write a saved classifier in a form that other programs use."""

from typing import Any

import click

from c45py.cli import option_tools, options
from c45py.cli.console import warn
from c45py.cli.loading import input_paths
from c45py.cli.option_tools import is_given
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.saved_model import load_chosen, model_options
from c45py.export.targets import (
    DEFAULT_DIALECT,
    DEFAULT_TABLE,
    TARGETS,
    TARGETS_OF_OPTIONS,
    exported,
    name_parts,
)
lazy from c45py.kinds.table import kind_of


def _name_parts(context: click.Context, parameter: click.Parameter, name: str) -> list[str]:
    try:
        return name_parts(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command(no_args_is_help=True)
@model_options
@option_tools.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(TARGETS),
    help="A query or a module that scores cases, a Graphviz drawing, the whole model as data,"
    " or a row for each rule or leaf.",
)
@option_tools.option(
    "--dialect",
    default=DEFAULT_DIALECT,
    show_default=True,
    type=click.Choice(["sqlite", "duckdb", "postgres", "mysql", "spark"]),
    help="The database that the SQL is for. SQLite's also runs in DuckDB, and MySQL's in MariaDB.",
)
@option_tools.option(
    "--table",
    default=DEFAULT_TABLE,
    show_default=True,
    callback=_name_parts,
    metavar="NAME",
    help="The table or view that the SQL reads.",
)
@option_tools.flag("--probabilities", help="Make the SQL add each class's probability.")
@option_tools.flag(
    "--strict",
    help="Make the SQL give NULL, and the Python fail, on a category not seen before.",
)
@options.output_option
@options.help_options
@click.pass_context
def export(context: click.Context, /, stem: str | None, target: str, **given: Any) -> None:
    """Write the saved classifier as SQL, Python, DOT, JSON or CSV.

    The SQL and the Python predict what `c45py predict` does, and need nothing of c45py.
    """
    for name, targets in TARGETS_OF_OPTIONS.items():
        if is_given(context, name) and target not in targets:
            raise click.UsageError(f"--{name} is only for --to {' or '.join(targets)}.")
    model, model_path = load_chosen(stem, given)
    check_outputs([given["output"]], input_paths(stem, [model_path]))
    text = exported(model, kind_of(model.classifier), target, given, warn)
    write_outputs({}, text, given["output"])
