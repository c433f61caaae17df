"""What the commands that take --require do about it."""

import contextlib
from collections.abc import Iterator, Sequence

import click

from c45py.cli.console import tell
from c45py.errors import quoted
lazy from c45py.evaluate.measure_names import MEASURES
lazy from c45py.evaluate.measures import Measured
lazy from c45py.evaluate.requirements import Check, check, parse_requirement

UNMET = 3  # the exit status


def check_requirements(
    texts: Sequence[str], measured: Measured, classes: Sequence[str], where: str
) -> tuple[list[Check], list[str]]:
    """With a message for each that is not met."""
    checks, failures = check(list(map(parse_requirement, texts)), measured.values), []
    label, is_averaged, is_arbitrary = measured.positive
    # Of two classes, each has the same AUC.
    for requirement in (each.requirement for each in checks if is_arbitrary):
        if MEASURES[requirement.measure].follows_positive and requirement.measure != "auc":
            raise click.UsageError(
                f"{requirement.text} could be about {' or '.join(map(quoted, classes))}, since"
                " neither is rare; say which with --positive."
            )
    for failed in (each for each in checks if not each.is_met):
        name = failed.requirement.measure
        subject = MEASURES[name].title
        if MEASURES[name].follows_positive and not is_averaged:
            subject += f" for {quoted(classes[label])}"
        reason = ", since there are no costs" * (name == "mean_cost" and failed.value is None)
        failures.append(
            f"{failed.requirement.text} is not met {where}: the {subject} is {failed.shown}{reason}"
        )
    return checks, failures


@contextlib.contextmanager
def exiting_if_unmet(failures: Sequence[str]) -> Iterator[None]:
    """Around the writing of the report, whose reader may leave early but cannot hide a failure."""
    with contextlib.suppress(BrokenPipeError) if failures else contextlib.nullcontext():
        yield
    for message in failures:
        tell("error", message)
    if failures:
        raise click.exceptions.Exit(UNMET)
