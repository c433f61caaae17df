"""Every option, declared once for the parser, the help, the man page and the report."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from c45py import __version__

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_TRIALS = 10


class Option(click.Option):
    """`echo` is the format of the option's line in the report, if it has one."""

    def __init__(self, *names: Any, echo: str = "", **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.echo = echo


class Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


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


def echoed_options(context: click.Context) -> list[str]:
    """The report's line for each option given, in the order given."""
    echoes = {p.name: p.echo for p in context.command.params if isinstance(p, Option) and p.echo}
    lines = [
        echoes[name].format(value)
        for name, value in context.params.items()
        if name in echoes and is_given(context, name)
    ]
    return [line.replace(f" ({DEFAULT_TRIALS} trials)", "") for line in lines]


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
        "-b",
        "--boost",
        type=click.IntRange(min=1),
        is_flag=False,
        flag_value=DEFAULT_TRIALS,
        metavar="[TRIALS]",
        echo="Boosted classifiers ({} trials)",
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

common_options = together(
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
