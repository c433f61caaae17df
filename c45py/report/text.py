"""The See5 report."""

__lazy_modules__ = ["c45py.report.presenter", "c45py.report.selection_text"]

import time
from collections.abc import Iterator, Sequence
from itertools import groupby

from c45py import __version__
from c45py.data.schema import Schema
from c45py.errors import counted
from c45py.evaluate.cross_validation import CrossValidation
from c45py.evaluate.experiment import Experiment
from c45py.evaluate.holdout import Holdout
from c45py.evaluate.scoring import Evaluation
from c45py.report.presenter import Presenter
from c45py.report.selection_text import kept_in_folds_text, selection_text
from c45py.report.summaries import fold_table, repeat_table
from c45py.report.tables import band_table, confusion_table, error_table, usage_table
from c45py.select.selection import Fit

LARGE_PIECE = 1 << 16
CLASSLESS = "*** ignoring cases with bad or unknown class\n"


def text_report(
    experiment: Experiment, kind: Presenter, options: Sequence[str], started: float
) -> list[str]:
    """In pieces. `options` has a line for each option given; `started` is from time.monotonic."""
    result, schema = experiment.result, experiment.application.schema
    parts = [*_heading(options), *_input_summary(experiment)]
    if isinstance(result, Holdout):
        parts += [*fit_text(result.fit, schema, kind), "\n"]
        parts += evaluation_text("training", result.on_training, schema)
        if result.on_test:
            test = experiment.application.test
            parts += ["\n", CLASSLESS if test and test.n_classless else ""]
            parts += evaluation_text("test", result.on_test, schema)
    elif isinstance(result, CrossValidation):
        parts += _cross_validation(result, schema, kind)
    else:
        parts += repeat_table(result)
        parts += kept_in_folds_text(result.kept, result.n_folds, schema)
    parts.append(f"\n\nTime: {time.monotonic() - started:.1f} secs\n")
    # Each piece costs a write, and joining the large ones would double their memory.
    runs = groupby(parts, lambda part: len(part) > LARGE_PIECE)
    return [piece for is_large, run in runs for piece in (run if is_large else ["".join(run)])]


def _heading(options: Sequence[str]) -> Iterator[str]:
    title = f"c45py [Release {__version__}]"
    yield f"\n{title}  \t{time.ctime()}\n{'-' * len(title)}\n\n    Options:\n"
    yield from (f"\t{line}\n" for line in options)


def _input_summary(experiment: Experiment) -> Iterator[str]:
    application = experiment.application
    schema, stem = application.schema, application.stem
    if schema.target is not None:
        yield f"\nClass specified by attribute `{schema.attributes[schema.target].name}'\n"
    if application.data.n_classless:
        yield CLASSLESS
    n_attributes = len(schema.attributes)
    yield f"\nRead {experiment.n_cases} cases ({n_attributes} attributes) from {stem}.data\n"
    if application.n_pooled is not None:
        yield f"Read {application.n_pooled} cases from {stem}.test\n"
    if name := application.data.group_name:
        n_groups = application.data.view().n_groups
        yield f"Cases that share `{name}' stay together ({n_groups} groups)\n"
    if schema.case_weight is not None:
        yield "Using relative case weighting\n"
    if application.costs is not None:
        yield f"Read misclassification costs from {stem}.costs\n"
    if schema.listing:
        yield f"\nAttributes {'included' if schema.listing.included else 'excluded'}:\n"
        yield from (f"    {name}\n" for name in schema.listed_names)


def fit_text(fit: Fit, schema: Schema, kind: Presenter) -> Iterator[str]:
    if fit.selection:
        yield from selection_text(fit.selection, schema)
    training = fit.training
    for number, classifier in enumerate(training.built):
        if training.boosted:
            yield f"\n-----  Trial {number}:  -----\n"
        yield from kind.text(classifier, schema, number if training.boosted else None)
    if stop := training.early_stop:
        yield (
            f"\n*** boosting reduced to {counted(stop.n_kept, 'trial')} since last classifier"
            f" is very {'accurate' if stop.accurate else 'inaccurate'}\n"
        )
        if stop.abandoned:
            yield "\n*** boosting abandoned (too few classifiers)\n"


def evaluation_text(cases: str, evaluation: Evaluation, schema: Schema) -> Iterator[str]:
    yield f"\nEvaluation on {cases} data ({evaluation.n_cases} cases):\n"
    yield from error_table(evaluation)
    yield from confusion_table(evaluation.confusion, schema.classes)
    yield from usage_table(evaluation, schema)
    yield from band_table(evaluation)


def _cross_validation(result: CrossValidation, schema: Schema, kind: Presenter) -> Iterator[str]:
    if result.reduced_to:
        yield f"\n*** folds reduced to number of {result.reduced_to}\n"
    for number, (fit, evaluation) in enumerate(result.folds, 1):
        yield f"\n\n[ Fold {number} ]\n"
        yield from fit_text(fit, schema, kind)
        yield f"\nEvaluation on hold-out data ({evaluation.n_cases} cases):\n"
        yield from error_table(evaluation)
    yield "\n\n[ Summary ]\n\n"
    yield from fold_table(result.summary, result.folds[0].evaluation.unit)
    yield from confusion_table(result.confusion, schema.classes)
    yield from kept_in_folds_text(result.kept, len(result.folds), schema)
