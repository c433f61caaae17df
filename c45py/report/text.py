"""The See5 report."""

import time
from collections.abc import Iterator, Sequence

from c45py import __version__
from c45py.data.application import Application
from c45py.data.schema import Schema
from c45py.errors import counted
from c45py.evaluate.holdout import Holdout
from c45py.evaluate.scoring import Evaluation
from c45py.learn.settings import Training
from c45py.models.classifier import Classifier
from c45py.models.tree import Tree
from c45py.report.tables import confusion_table, error_table, usage_table
from c45py.report.tree_text import tree_text

CLASSLESS = "*** ignoring cases with bad or unknown class\n"


def text_report(
    application: Application, result: Holdout, options: Sequence[str], started: float
) -> str:
    """`options` has a line for each option given; `started` is a reading of time.monotonic."""
    schema = application.schema
    parts = [*_heading(options), *_input_summary(application)]
    parts += _classifiers(result.training, schema)
    parts += ["\n", *_evaluation("training", result.on_training, schema)]
    if result.on_test and application.test:
        parts += ["\n", CLASSLESS if application.test.n_classless else ""]
        parts += _evaluation("test", result.on_test, schema)
    return "".join([*parts, f"\n\nTime: {time.monotonic() - started:.1f} secs\n"])


def _heading(options: Sequence[str]) -> Iterator[str]:
    title = f"c45py [Release {__version__}]"
    yield f"\n{title}  \t{time.ctime()}\n{'-' * len(title)}\n\n    Options:\n"
    yield from (f"\t{line}\n" for line in options)


def _input_summary(application: Application) -> Iterator[str]:
    schema, stem, data = application.schema, application.stem, application.data
    if schema.target is not None:
        yield f"\nClass specified by attribute `{schema.attributes[schema.target].name}'\n"
    if data.n_classless:
        yield CLASSLESS
    yield f"\nRead {len(data)} cases ({len(schema.attributes)} attributes) from {stem}.data\n"
    if schema.case_weight is not None:
        yield "Using relative case weighting\n"
    if application.costs is not None:
        yield f"Read misclassification costs from {stem}.costs\n"
    if schema.listing:
        yield f"\nAttributes {'included' if schema.listing.included else 'excluded'}:\n"
        for number in sorted(schema.listing.attributes - {schema.target, schema.case_weight}):
            yield f"    {schema.attributes[number].name}\n"


def _classifiers(training: Training, schema: Schema) -> Iterator[str]:
    for number, classifier in enumerate(training.built):
        if training.boosted:
            yield f"\n-----  Trial {number}:  -----\n"
        yield _classifier(classifier, schema)
    if stop := training.early_stop:
        yield (
            f"\n*** boosting reduced to {counted(stop.n_kept, 'trial')} since last classifier"
            f" is very {'accurate' if stop.accurate else 'inaccurate'}\n"
        )
        if stop.abandoned:
            yield "\n*** boosting abandoned (too few classifiers)\n"


def _classifier(classifier: Classifier, schema: Schema) -> str:
    assert isinstance(classifier, Tree)
    return tree_text(classifier, schema)


def _evaluation(cases: str, evaluation: Evaluation, schema: Schema) -> Iterator[str]:
    yield f"\nEvaluation on {cases} data ({evaluation.n_cases} cases):\n"
    yield from error_table(evaluation)
    yield from confusion_table(evaluation.confusion, schema.classes)
    yield from usage_table(evaluation, schema)
