"""c45py rank: score each attribute on its own."""

from typing import Any

import click

from c45py.cli import options
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.session import input_paths, read_stem, working

TABULATED = ("gain", "gain-ratio", "chi2")
SEEDED = ("relief", "oner")
METHODS_OF = {"separate_unknowns": TABULATED, "seed": SEEDED, "sets": ("fuzzy-rough",)}


@click.command(no_args_is_help=True)
@options.stem_option
@options.lenient_option
@options.option(
    "--method",
    type=click.Choice([*TABULATED, *SEEDED, "fuzzy-rough"]),
    default="gain",
    show_default=True,
    help="The score.",
)
@options.separate_unknowns_option
@options.sets_option
@options.seed_option("Seed for OneR's folds and ReliefF's sample; by default 0.")
@options.common_options
@click.pass_context
def rank(context: click.Context, /, stem: str, method: str, **given: Any) -> None:
    """Rank the attributes by what each tells about the class, using the cases of STEM.data."""
    for name, methods in METHODS_OF.items():
        if options.is_given(context, name) and method not in methods:
            raise click.UsageError(f"{options.spelling(context, name)} does not apply to {method}.")

    from c45py.data.application import TestFile
    from c45py.report.selection_text import ranking_text
    from c45py.select.rankers import rank as score
    from c45py.select.selection import Search

    check_outputs([given["output"]], input_paths(stem))
    search = Search(
        separate_unknowns=given["separate_unknowns"],
        fuzzy_sets=given["sets"] or Search().fuzzy_sets,
        seed=given["seed"] or 0,
    )
    with working(given["threads"]) as workers:
        view = read_stem(
            stem, given | {"ignore_costs": True}, workers, TestFile.IGNORED
        ).data.view()
        scores = score(view, method, search, workers)
    ranking = [(view.schema.attributes[number].name, value) for number, value in scores.items()]
    if given["json"]:
        from c45py.report.json_report import dump

        records = [{"attribute": name, "score": value} for name, value in ranking]
        report = dump("ranking", {"method": method, "ranking": records})
    else:
        report = "".join(ranking_text(ranking, method))
    write_outputs({}, report, given["output"])
