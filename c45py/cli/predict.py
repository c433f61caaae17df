"""c45py predict: score cases with a saved classifier."""

import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from c45py.cli import options
from c45py.cli.console import warn
from c45py.cli.outputs import check_outputs, write_outputs
from c45py.cli.saved_model import load_chosen, model_options
from c45py.cli.session import input_paths, working
from c45py.errors import counted, quoted

if TYPE_CHECKING:
    from c45py.models.loading import Model
    from c45py.workers import Workers

MOST_BLOCKS_AT_ONCE = 3
FOR_FILES = ("cases", "layout", "probabilities", "explain", "strict", "output", "day_first")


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
@options.flag("--strict", help="Fail on a category not seen before, instead of calling it unknown.")
@options.date_order_option
@options.flag("--interactive", help="Ask for one case's values, and offer what-if retries.")
@options.output_options
@click.pass_context
def predict(context: click.Context, /, stem: str, cases: str | None, **given: Any) -> None:
    """Score the cases in CASES, by default STEM.cases; - is standard input.

    They may be laid out as in STEM.data, or be a table with a header. The class may be left out.
    """
    if given["interactive"] and any(options.is_given(context, name) for name in FOR_FILES):
        raise click.UsageError("--interactive takes no cases, and no options about them.")

    from c45py.workers import Workers

    model, model_path = load_chosen(stem, given)
    path = cases or f"{stem}.cases"
    if given["interactive"]:
        from c45py.cli.interview import Interview

        Interview(model, Workers().alone()).run()
        return
    check_outputs([given["output"]], [*input_paths(stem), model_path, path])
    unseen: Counter[str] = Counter()
    quiet = not given["output"] and sys.stdout is not None and sys.stdout.isatty()
    with working(given["threads"], show_progress=not quiet) as workers:
        write_outputs({}, _score(model, path, given, unseen, workers), given["output"])
    if unseen:
        parts = ", ".join(f"{count} of {quoted(name)}" for name, count in unseen.most_common(5))
        warn(f"read {counted(unseen.total(), 'unseen value')} as unknown ({parts}); --strict fails")


def _score(
    model: "Model",
    path: str,
    given: dict[str, Any],
    unseen: Counter[str],
    workers: "Workers",
) -> Iterator[str]:
    from c45py.data.blocks import blocks, opening
    from c45py.data.streaming import BLOCK_BYTES, Scoring
    from c45py.data.stretches import stretches
    from c45py.data.text import Place
    from c45py.report.predictions import LAYOUTS, Scored

    classifier, schema = model
    explain = None
    if given["explain"]:
        from c45py.report.explanations import explainer

        explain = explainer(classifier, schema)
    texts = stretches(None if path == "-" else path, BLOCK_BYTES)
    first, used = opening(texts), classifier.tested_attributes
    reading = Scoring(
        first, schema, used, warn, strict=given["strict"], day_first=given["day_first"]
    )

    def score(block: Place, team: "Workers") -> tuple[Scored, Counter[str]]:
        batch = reading.batch(block, team)
        view = batch.dataset.view()
        predictions = classifier.predict(view, team)
        probabilities = classifier.probabilities(view, team) if given["probabilities"] else None
        reasons = explain(view, predictions.labels, team) if explain else None
        return Scored(batch.names, batch.given, predictions, probabilities, reasons), batch.unseen

    layout = LAYOUTS[given["layout"]](schema.classes)
    heading = layout.heading(reading.has_names, given["probabilities"], given["explain"])
    # With dates, the first block goes alone, since it may settle their order for the others.
    rest = blocks(itertools.chain([first], texts), reading.dialect)
    lone = [score(next(rest), workers)] if reading.has_dates else []
    ahead = min(workers.count, MOST_BLOCKS_AT_ONCE)
    for scored, missed in itertools.chain(lone, workers.stream(score, rest, ahead)):
        unseen += missed
        yield heading + layout.rows(scored)
        heading = ""
        workers.progress(f"Scored {layout.n_written} cases", 0, 1)
