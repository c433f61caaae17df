"""c45py import: make an application from a table."""

import os
from itertools import pairwise
from typing import Any

import click

from c45py.cli import options
from c45py.cli.console import warn
from c45py.cli.outputs import check_outputs, check_replaceable, write_outputs
from c45py.errors import counted
lazy from c45py.data.schema import Conventions
lazy from c45py.io.tables.importing import Request, import_table
lazy from c45py.kinds.table import saved_models
lazy from c45py.report.plain_tables import aligned

TYPES = ("continuous", "discrete", "date", "time", "timestamp", "label", "ignore")
MARKS = {"point": ".", "comma": ","}


@click.command(no_args_is_help=True)
@click.argument("table")
@options.option("--target", required=True, metavar="COLUMN", help="The column to be predicted.")
@options.option(
    "-f", "--filestem", "stem", metavar="STEM", help="By default, TABLE without its extension."
)
@options.option(
    "--test",
    type=options.Number(0.1, 99.9),
    metavar="PERCENT",
    help="Put this share of each class in STEM.test.",
)
@options.option(
    "--type",
    "types",
    multiple=True,
    metavar="COLUMN=TYPE",
    help=f"Make a column {', '.join(TYPES[:-1])} or {TYPES[-1]}. May be repeated.",
)
@options.option("--cuts", metavar="X,Y,...", help="Cut a numeric target into classes here.")
@options.date_order_option
@options.option(
    "--decimal",
    type=click.Choice(list(MARKS)),
    help="How to read 1,200 and 1.200, if the table does not show it.",
)
@options.seed_option("Seed for --test; by default 0.")
@options.flag("--force", help="Replace existing files.")
@options.help_options
def import_(table: str, stem: str | None, **given: Any) -> None:
    """Turn TABLE, a CSV, TSV, ARFF or Parquet file with a header, into STEM.names and STEM.data."""
    types = {name: kind for name, _, kind in (pair.rpartition("=") for pair in given["types"])}
    if not all(name and kind in TYPES for name, kind in types.items()):
        raise click.UsageError(
            f"--type takes COLUMN=TYPE, where TYPE is one of {', '.join(TYPES)}."
        )
    cuts = (
        [options.Number(-1e38, 1e38)(cut) for cut in given["cuts"].split(",")]
        if given["cuts"]
        else []
    )
    if any(low >= high for low, high in pairwise(cuts)):
        raise click.UsageError("--cuts must be in increasing order.")

    stem = stem or os.path.splitext(table)[0]
    made = [stem + suffix for suffix in (".names", ".data", ".test")[: 3 if given["test"] else 2]]
    check_outputs(made, [table])
    check_replaceable(made, [stem + ".test"], given["force"])
    conventions = Conventions(MARKS.get(given["decimal"], ""), given["day_first"])
    request = Request(given["target"], types, cuts, conventions, given["test"], given["seed"] or 0)
    imported = import_table(table, request, warn)
    rows = [["column", "type", "note", "unknown"]]
    for attribute, reason, _, n_unknown in imported.decisions:
        kind = counted(len(attribute.values), "value") if attribute.values else attribute.kind.value
        rows.append([attribute.name, kind, reason, str(n_unknown or "")])
    sizes = [f"{stem}{suffix} ({counted(n, 'case')})" for suffix, n in imported.n_cases.items()]
    report = "".join(aligned(rows, left=3)) + f"\nWrote {stem}.names, {' and '.join(sizes)}.\n"
    write_outputs(
        {stem + suffix: content for suffix, content in imported.files.items()},
        report,
        None,
        application=True,
    )
    if older := saved_models(stem):
        warn(f"{' and '.join(older)} came from earlier data; build again with c45py -f {stem}")
