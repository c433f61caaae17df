"""c45py import: make an application from a table."""

import contextlib
import os
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import click

from c45py.cli import option_tools, options
from c45py.cli.console import warn
from c45py.cli.loading import working
from c45py.cli.outputs import check_outputs, check_replaceable, write_outputs
from c45py.data.readings import TableSettings
from c45py.errors import counted, quoted
lazy from c45py.io.importing.importing import Importer
lazy from c45py.io.importing.numbers import Conventions
lazy from c45py.io.importing.request import Request
lazy from c45py.io.source import Source
lazy from c45py.kinds.table import saved_models
lazy from c45py.report.import_text import decisions_text

TYPES = ("continuous", "discrete", "date", "time", "timestamp", "label", "ignore")
MARKS = {"point": ".", "comma": ","}


@click.command(no_args_is_help=True)
@click.argument("table")
@option_tools.option(
    "--target",
    required=True,
    metavar="COLUMN",
    help="The column to be predicted, by its name or its position from 1.",
)
@option_tools.option(
    "-f",
    "--filestem",
    "stem",
    metavar="STEM",
    help="The name of the files to write; by default, TABLE without its extension.",
)
@option_tools.option(
    "--test",
    type=option_tools.Number(0.1, 99.9),
    metavar="PERCENT",
    help="Put this share of each class in STEM.test.",
)
@option_tools.option(
    "--test-after",
    metavar="COLUMN=VALUE",
    help="Put the rows with a later date, or a greater number, in STEM.test.",
)
@options.group_option
@option_tools.option(
    "--type",
    "types",
    multiple=True,
    metavar="COLUMN=TYPE",
    help=f"Make a column {', '.join(TYPES[:-1])} or {TYPES[-1]}. May be repeated.",
)
@option_tools.option(
    "--cuts", metavar="X,Y,...", help="Cut a numeric target into classes at these values."
)
@option_tools.flag("--no-header", help="The first row is a case; columns are named by position.")
@option_tools.option(
    "--unknown",
    "markers",
    multiple=True,
    metavar="TEXT",
    help="Read TEXT, such as -999, as unknown; COLUMN=TEXT is for one column. May be repeated.",
)
@option_tools.option(
    "--keep-value",
    "kept",
    multiple=True,
    metavar="TEXT",
    help="Read a marker such as NA as a real value; COLUMN=TEXT is for one column. May be"
    " repeated.",
)
@options.table_options
@option_tools.option(
    "--decimal",
    type=click.Choice(list(MARKS)),
    help="How to read 1,200 and 1.200, if the table does not show it.",
)
@options.seed_option("Seed for --test; by default 0.")
@option_tools.flag("--force", help="Replace existing files.")
@options.threads_option
@options.help_options
def import_(table: str, stem: str | None, **given: Any) -> None:
    """Turn TABLE into STEM.names and STEM.data.

    It may be CSV or TSV, perhaps gzipped, a workbook, Parquet or ARFF; - is standard input.
    """
    types = [pair.rpartition("=")[::2] for pair in given["types"]]
    if not all(name and kind in TYPES for name, kind in types):
        raise click.UsageError(
            f"--type takes COLUMN=TYPE, where TYPE is one of {', '.join(TYPES)}."
        )
    cuts = _cuts(given["cuts"]) if given["cuts"] else []
    name, _, value = (given["test_after"] or "").rpartition("=")
    if given["test_after"] is not None and (given["test"] or not (name and value)):
        raise click.UsageError("--test-after takes COLUMN=VALUE, in place of --test.")
    if not given["test"] and (given["group"] or given["seed"] is not None):
        raise click.UsageError(f"{'--group' if given['group'] else '-I'} applies only with --test.")
    if table == "-" and not stem:
        raise click.UsageError("standard input has no name; give a stem with -f.")
    stem = stem or os.path.splitext(table.removesuffix(".gz"))[0]
    made = [
        stem + suffix
        for suffix in (".names", ".data", ".test")[: 3 if given["test"] or name else 2]
    ]
    check_outputs(made, [table])
    check_replaceable(made, [stem + ".test"], given["force"])
    request = Request(
        given["target"],
        types,
        cuts,
        Conventions(MARKS.get(given["decimal"], ""), given["dates"]),
        TableSettings("", not given["no_header"], given["sheet"], given["encoding"]),
        given["markers"],
        given["kept"],
        given["test"],
        given["seed"] or 0,
        given["group"],
        (name, value) if name else None,
    )
    with (
        contextlib.closing(Source(table, given["encoding"], rereads=True)) as source,
        working(given["threads"]) as workers,
    ):
        importer = Importer(source, request, workers, warn)
        files = {stem + suffix: content for suffix, content in importer.files.items()}
        write_outputs(files, _report(importer, stem), None, application=True)


def _cuts(text: str) -> list[float]:
    try:
        cuts = list(map(option_tools.Number(-1e38, 1e38), text.split(",")))
    except click.BadParameter:
        raise click.UsageError("--cuts takes plain numbers, as in 10,20.5.") from None
    if any(low >= high for low, high in pairwise(cuts)):
        raise click.UsageError("--cuts must be in increasing order.")
    return cuts


def _report(importer: Importer, stem: str) -> Iterator[str]:
    """It is made only once the files have been."""
    sizes = [f"{stem}{suffix} ({counted(n, 'case')})" for suffix, n in importer.n_cases.items()]
    table = decisions_text(importer.decisions, importer.n_unknown)
    yield f"{table}\nWrote {stem}.names, {' and '.join(sizes)}.\n"
    if len(importer.class_sizes):
        limits = [*(f"up to {cut:.15g}" for cut in importer.request.cuts), "above"]
        classes = (f"{n} {limit}" for n, limit in zip(importer.class_sizes, limits, strict=True))
        yield f"Cases in each class: {', '.join(classes)}.\n"
    if importer.group_name:
        yield f"Rows that share {quoted(importer.group_name)} are in the same file.\n"
    if older := saved_models(stem):  # no warning, since a nightly rebuild meets this every time
        yield f"{' and '.join(older)} came from an earlier import; build with c45py -f {stem}\n"
