"""Every option, declared once for the parser, the help, the man page and the report."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from c45py import __version__

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_TRIALS = 10
BARE = 0  # the value of -u without a number
LEARNERS = ("c5.0", "c4.5")


class Option(click.Option):
    """`echo` makes the option's line in the report from its value, if it has such a line."""

    def __init__(self, *names: Any, echo: str | Callable[[Any], str] = "", **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.echo = echo


class Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


class Bands(click.IntRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value is BARE else super().convert(value, param, ctx)


def option(*names: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(*names, cls=Option, **settings)


def flag(*names: str, **settings: Any) -> Callable[[Command], Command]:
    return option(*names, is_flag=True, **settings)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def is_given(context: click.Context, name: str) -> bool:
    return context.get_parameter_source(name) is ParameterSource.COMMANDLINE


def spelling(context: click.Context, name: str) -> str:
    return next(p.opts[0] for p in context.command.params if p.name == name)


def given_options(context: click.Context) -> dict[str, Any]:
    return {name: value for name, value in context.params.items() if is_given(context, name)}


def echoed_options(context: click.Context) -> list[str]:
    """The report's line for each option given, in the order given."""
    echoes = {p.name: p.echo for p in context.command.params if isinstance(p, Option)}
    given = [(echoes.get(name), value) for name, value in given_options(context).items()]
    return [echo(value) if callable(echo) else echo.format(value) for echo, value in given if echo]


input_options = together(
    option(
        "-f",
        "--filestem",
        "stem",
        required=True,
        metavar="STEM",
        echo="Application `{}'",
        help="Read STEM.names and STEM.data, and STEM.test and STEM.costs if they exist.",
    ),
    flag(
        "--lenient",
        echo="Bad values are unknown",
        help="Read bad values as unknown, and count them, instead of failing.",
    ),
    flag(
        "-e",
        "--ignore-costs",
        echo="Focus on errors (ignore costs file)",
        help="Do not read STEM.costs.",
    ),
)

learning_options = together(
    option(
        "--learner",
        type=click.Choice(LEARNERS, case_sensitive=False),
        default=LEARNERS[0],
        show_default=True,
        echo="Learner {}",
        help="The kind of classifier to build.",
    ),
    flag("-r", "--rules", echo="Rule-based classifiers", help="Build rules instead of a tree."),
    option(
        "-u",
        "--utility",
        type=Bands(2, 10_000),
        is_flag=False,
        flag_value=BARE,
        metavar="[BANDS]",
        echo=lambda n: f"Rule utility ordering (1/{n}'s)" if n else "Evaluate on the test file",
        help="Build rules, order them by utility, and report their errors in BANDS bands."
        " Without BANDS, only require STEM.test, as C4.5's -u does.",
    ),
    option(
        "-b",
        "--boost",
        type=click.IntRange(min=1),
        is_flag=False,
        flag_value=DEFAULT_TRIALS,
        metavar="[TRIALS]",
        echo=lambda n: "Boosted classifiers" if n == DEFAULT_TRIALS else f"{n} boosting trials",
        help=f"Boost: build several classifiers that vote, {DEFAULT_TRIALS} unless told.",
    ),
    option(
        "-t",
        "--trials",
        type=click.IntRange(min=1),
        metavar="TRIALS",
        echo="{} boosting trials",
        help="Boost with this many trials.",
    ),
    flag(
        "-s",
        "--subsets",
        echo="Tests on discrete attribute groups",
        help="Group the values of discrete attributes, instead of giving each a branch.",
    ),
    flag(
        "-w",
        "--winnow",
        echo="Winnow attributes",
        help="First discard the attributes that a trial tree finds useless or harmful.",
    ),
    flag(
        "-p",
        "--soft-thresholds",
        echo="Probability thresholds",
        help="Send values near a tree's thresholds partly down both branches.",
    ),
    option(
        "-m",
        "--min-cases",
        type=Number(1, 1_000_000),
        default=2,
        show_default=True,
        metavar="CASES",
        echo="Tests require 2 branches with >={:g} cases",
        help="Split only where two branches get this many cases.",
    ),
    option(
        "-c",
        "--confidence",
        type=Number(0, 100),
        default=25,
        show_default=True,
        metavar="PERCENT",
        echo="Pruning confidence level {:g}%",
        help="Confidence level for pruning; lower prunes more.",
    ),
    flag(
        "-g",
        "--no-global-pruning",
        echo="Do not use global tree pruning",
        help="Skip the second, global stage of pruning.",
    ),
)

evaluation_options = together(
    option(
        "-S",
        "--sample",
        type=Number(0.1, 99.9),
        metavar="PERCENT",
        echo="Use {:g}% of data for training",
        help="Train on a random sample of STEM.data, and test on others of its cases.",
    ),
    option(
        "-X",
        "--folds",
        type=click.IntRange(2, 1000),
        metavar="FOLDS",
        echo="Cross-validate using {} folds",
        help="Cross-validate on STEM.data and STEM.test together. Saves no classifier.",
    ),
    option(
        "--repeats",
        type=click.IntRange(min=1),
        metavar="N",
        echo="Repeat the cross-validation {} times",
        help="Cross-validate N times, with 10 folds unless -X is given, and report only the means.",
    ),
    option(
        "-I",
        "--seed",
        type=int,
        metavar="SEED",
        echo="Random seed {}",
        help="Seed for -S and -X. By default it comes from the clock; with --repeats it is 0.",
    ),
)

common_options = together(
    flag("--json", help="Write the report as JSON."),
    option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write the report to FILE instead of standard output.",
    ),
    option(
        "--threads",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Threads to use; by default one per available CPU. Never changes a result.",
    ),
    click.version_option(__version__, message="c45py %(version)s"),
    click.help_option("-h", "--help"),
)
