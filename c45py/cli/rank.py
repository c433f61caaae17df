"""c45py rank: score each attribute on its own."""

from collections.abc import Iterable
from typing import Any

import click

from c45py.cli import learning_options, option_tools, options
from c45py.cli.loading import input_paths, read_stem, working
from c45py.cli.option_tools import is_given, spelling
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.parameters import make_record
from c45py.select.parameters import RankParameters
lazy from c45py.io.application import TestFile
lazy from c45py.report.json_document import dump
lazy from c45py.report.json_report import ranking_records
lazy from c45py.report.selection_text import named_scores, ranking_text
lazy from c45py.select.rankers import rank as score

TABULATED = ("gain", "gain-ratio", "chi2")
SEEDED = ("relief", "oner")
METHODS_OF = {"separate_unknowns": TABULATED, "seed": SEEDED, "sets": ("fuzzy-rough",)}


@click.command(no_args_is_help=True)
@options.stem_option("Read STEM.names and STEM.data.")
@options.lenient_option
@options.division_option
@options.group_option
@option_tools.parameter_option(RankParameters, "--method", help="How to score each attribute.")
@learning_options.separate_unknowns_option
@learning_options.sets_option
@options.seed_option("Seed for OneR's folds and ReliefF's sample; by default 0.")
@options.common_options
@click.pass_context
def rank(context: click.Context, /, stem: str, method: str, **given: Any) -> None:
    """Rank the attributes by what each tells about the class, using the cases of STEM.data."""
    for name, methods in METHODS_OF.items():
        if is_given(context, name) and method not in methods:
            raise click.UsageError(f"{spelling(context, name)} does not apply to {method}.")

    check_outputs([given["output"]], input_paths(stem))
    with working(given["threads"]) as workers:
        view = read_stem(
            stem, given | {"ignore_costs": True}, workers, TestFile.IGNORED, method == "oner"
        ).data.view()
        scores = score(view, make_record(RankParameters, context.params), workers)
    report: Iterable[str]
    if given["json"]:
        records = ranking_records(scores, view.schema)
        report = dump("ranking", {"method": method, "ranking": records})
    else:
        report = "".join(ranking_text(named_scores(scores, view.schema), method))
    write_outputs({}, report, given["output"])
