"""c45py train: build a classifier, report on it, and save it."""

import time
from typing import Any

import click

from c45py.cli import options
from c45py.cli.console import progress_bar, tell, warn
from c45py.cli.outputs import check_outputs, write_outputs

EPILOG = """\b
Examples:
  c45py -f hypothyroid              one tree, saved as hypothyroid.tree
  c45py -f hypothyroid -b 10        ten boosted trees
  c45py -f hypothyroid -m 25 -c 5   a smaller tree

Results go to standard output, and everything else to standard error. The exit status is 0 for
success, 1 for bad input or a failed write, and 2 for a wrong command line.
"""


@click.command(epilog=EPILOG, no_args_is_help=True)
@options.input_options
@options.learning_options
@options.option("--model", metavar="FILE", help="Save the classifier as FILE, not STEM.tree.")
@options.common_options
@click.pass_context
def train(context: click.Context, /, stem: str, **given: Any) -> None:
    """Build C5.0's classifier from STEM.names and STEM.data, report on it, and save it."""
    started = time.monotonic()
    trials = _trials(given["boost"], given["trials"])

    # Imported only now, so that help and mistyped options do not wait for numpy.
    from c45py.data.application import INPUT_SUFFIXES, read_application
    from c45py.evaluate.holdout import train_and_test
    from c45py.learn.settings import Settings
    from c45py.learn.weights import costs_for
    from c45py.models.model_file import model_file
    from c45py.report.text import text_report
    from c45py.workers import Workers, available_cpus

    model_path, report_path = given["model"] or f"{stem}.tree", given["output"]
    with progress_bar() as bar, Workers(given["threads"] or available_cpus(), bar) as workers:
        application = read_application(
            stem, workers, warn, lenient=given["lenient"], use_costs=not given["ignore_costs"]
        )
        check_outputs(filter(None, [model_path, report_path]), [stem + s for s in INPUT_SUFFIXES])
        view, test = application.data.view(), application.test
        settings = Settings(
            min_cases=given["min_cases"],
            confidence=given["confidence"],
            subsets=given["subsets"],
            global_pruning=not given["no_global_pruning"],
            trials=trials,
            costs=costs_for(view, application.costs),
        )
        result = train_and_test(view, test.view() if test else None, settings, workers)
        model = model_file(result.training.classifier, view.schema, application.costs is not None)
        report = text_report(application, result, options.echoed_options(context), started)

    for remark in result.training.remarks:
        tell("note", remark)
    content = report.encode(errors="surrogateescape")
    if report_path:
        write_outputs({model_path: model, report_path: content}, b"")
    else:
        write_outputs({model_path: model}, content)


def _trials(boost: int | None, trials: int | None) -> int:
    if boost and trials and boost not in (trials, options.DEFAULT_TRIALS):
        raise click.UsageError(f"-b {boost} and -t {trials} ask for different numbers of trials.")
    return trials or boost or 1
