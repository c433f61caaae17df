"""c45py export: write a saved classifier in a form that other programs use."""

import re
from typing import Any

import click

from c45py.cli import options
from c45py.cli.console import warn
from c45py.cli.loading import input_paths
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.saved_model import load_chosen, model_options
lazy from c45py.export.dot import dot_graph
lazy from c45py.export.model_json import model_json
lazy from c45py.export.python_module import python_module
lazy from c45py.export.rule_table import rule_table
lazy from c45py.export.sql.dialects.table import DIALECTS
lazy from c45py.export.sql.query import Request, sql_query
lazy from c45py.kinds.table import kind_of
lazy from c45py.models.model import Model

TARGETS_OF_OPTIONS = {
    "dialect": ("sql",),
    "table": ("sql",),
    "probabilities": ("sql",),
    "strict": ("sql", "python"),
}
NAME_PART = r'"(?:[^"]|"")+"|[^."][^.]*'


def _name_parts(context: click.Context, parameter: click.Parameter, name: str) -> list[str]:
    if not re.fullmatch(rf"(?:{NAME_PART})(?:\.(?:{NAME_PART}))*", name):
        raise click.BadParameter('write NAME or SCHEMA.NAME, with "quotes" if a part has a period.')
    parts = re.findall(NAME_PART, name)
    return [part[1:-1].replace('""', '"') if part[0] == '"' else part for part in parts]


@click.command(no_args_is_help=True)
@model_options
@options.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(["sql", "python", "dot", "json", "csv"]),
    help="A query or a module that scores cases, a Graphviz drawing, the whole model as data,"
    " or a row for each rule or leaf.",
)
@options.option(
    "--dialect",
    default="sqlite",
    show_default=True,
    type=click.Choice(["sqlite", "duckdb", "postgres", "mysql", "spark"]),
    help="The database that the SQL is for. SQLite's also runs in DuckDB, and MySQL's in MariaDB.",
)
@options.option(
    "--table",
    default="cases",
    show_default=True,
    callback=_name_parts,
    metavar="NAME",
    help="The table or view that the SQL reads.",
)
@options.flag("--probabilities", help="Make the SQL add each class's probability.")
@options.flag(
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
        if options.is_given(context, name) and target not in targets:
            raise click.UsageError(f"--{name} is only for --to {' or '.join(targets)}.")
    model, model_path = load_chosen(stem, given)
    check_outputs([given["output"]], [*input_paths(stem), model_path])
    write_outputs({}, _exported(model, target, given), given["output"])


def _exported(model: Model, target: str, given: dict[str, Any]) -> str:
    kind = kind_of(model.classifier)
    if target == "sql":
        dialect = DIALECTS[given["dialect"]]
        request = Request(dialect, given["table"], given["strict"], given["probabilities"])
        return sql_query(model, kind, request, warn)
    if target == "python":
        return python_module(model, kind, given["strict"])
    if target == "dot":
        return dot_graph(model, kind)
    if target == "csv":
        return rule_table(model, kind)
    return model_json(model, kind)
