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
LEARNERS = ("c5.0", "c4.5", "naive-bayes", "fuzzy-id3", "fuzzy-rough-id3")
SELECTORS = ("cfs", "wrapper", "mrmr", "fuzzy-rough", "winnow")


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


def echoed_options(context: click.Context, omit: str = "") -> list[str]:
    """The report's line for each option given, except `omit`, in the order given."""
    echoes = {p.name: p.echo for p in context.command.params if isinstance(p, Option)}
    echoes.pop(omit, None)
    given = [(echoes.get(name), value) for name, value in given_options(context).items()]
    return [echo(value) if callable(echo) else echo.format(value) for echo, value in given if echo]


def seed_option(description: str) -> Callable[[Command], Command]:
    return option("-I", "--seed", type=int, metavar="SEED", echo="Random seed {}", help=description)


stem_option = option(
    "-f",
    "--filestem",
    "stem",
    required=True,
    metavar="STEM",
    echo="Application `{}'",
    help="Read STEM.names and STEM.data, and any STEM.test and STEM.costs that apply.",
)

lenient_option = flag(
    "--lenient",
    echo="Bad values are unknown",
    help="Read bad values as unknown, and count them, instead of failing.",
)

input_options = together(
    lenient_option,
    flag(
        "-e",
        "--ignore-costs",
        echo="Focus on errors (ignore costs file)",
        help="Do not read STEM.costs.",
    ),
)

learner_option = option(
    "--learner",
    type=click.Choice(LEARNERS),
    default=LEARNERS[0],
    show_default=True,
    echo="Learner {}",
    help="The kind of classifier to build.",
)

sets_option = option(
    "--sets",
    type=click.IntRange(2, 20),
    metavar="N",
    echo="{} fuzzy sets",
    help="Fuzzy sets for each numeric attribute; by default 3 for trees and 5 for ranking.",
)

growth_options = together(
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
    flag(
        "--discretise",
        echo="Discretise numeric attributes",
        help="For naive Bayes, cut numeric attributes into intervals instead of fitting curves.",
    ),
    sets_option,
    option(
        "--depth",
        type=click.IntRange(min=1),
        metavar="N",
        echo="At most {} tests on a path",
        help="Limit the depth of a fuzzy tree.",
    ),
)

ensemble_options = together(
    flag("-r", "--rules", echo="Rule-based classifiers", help="Build rules instead of a tree."),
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
        "-p",
        "--soft-thresholds",
        echo="Probability thresholds",
        help="Send values near a tree's thresholds partly down both branches.",
    ),
)

utility_option = option(
    "-u",
    "--utility",
    type=Bands(2, 10_000),
    is_flag=False,
    flag_value=BARE,
    metavar="[BANDS]",
    echo=lambda n: f"Rule utility ordering (1/{n}'s)" if n else "Evaluate on the test file",
    help="Build rules, order them by utility, and report their errors in BANDS bands."
    " Without BANDS, only require STEM.test, as C4.5's -u does.",
)

selection_options = together(
    flag(
        "-w",
        "--winnow",
        echo="Winnow attributes",
        help="First discard the attributes that a trial tree finds useless or harmful.",
    ),
    option(
        "--select",
        type=click.Choice(SELECTORS),
        echo="Select attributes by {}",
        help="First choose attributes by this method; under -X, inside each fold.",
    ),
)

separate_unknowns_option = flag(
    "--separate-unknowns",
    echo="Unknown is a value of its own",
    help="In two-way tables, count unknown as a value instead of sharing it out.",
)

search_options = together(
    option(
        "--search",
        type=click.Choice(["best-first", "greedy"]),
        default="best-first",
        show_default=True,
        echo="Search {}",
        help="How CFS and the wrapper search the subsets.",
    ),
    option(
        "--direction",
        type=click.Choice(["forward", "backward"]),
        default="forward",
        show_default=True,
        echo="Search {}",
        help="Add attributes, or remove them. For mRMR's second stage, forward exchanges them.",
    ),
    flag(
        "--no-locally-predictive",
        echo="No locally predictive attributes",
        help="Do not let CFS add attributes after its search.",
    ),
    separate_unknowns_option,
    option(
        "--criterion",
        type=click.Choice(["mid", "miq"]),
        default="mid",
        show_default=True,
        echo="mRMR criterion {}",
        help="Order mRMR's pool by relevance minus redundancy, or by their quotient.",
    ),
    flag(
        "--three-states",
        echo="Three states for numeric attributes",
        help="For mRMR, cut numeric attributes one standard deviation either side of the mean.",
    ),
    option(
        "--keep",
        type=click.IntRange(min=1),
        metavar="N",
        echo="Keep {} attributes",
        help="How many attributes enter mRMR's second stage; by default cross-validation decides.",
    ),
)

sample_option = option(
    "-S",
    "--sample",
    type=Number(0.1, 99.9),
    metavar="PERCENT",
    echo="Use {:g}% of data for training",
    help="Use a random sample of STEM.data. Any testing is on others of its cases.",
)

evaluation_options = together(
    sample_option,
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
    seed_option(
        "Random seed. By default -S and -X take it from the clock; --repeats and --select use 0."
    ),
)

date_order_option = option(
    "--day-first/--month-first",
    default=None,
    help="How to read dates such as 01/02/2024, if the column does not show it.",
)


def _page_path(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    if path == "" or (path or "").startswith("-"):  # most likely the next option
        raise click.BadParameter("it takes the name of a file, such as report.html.")
    return path


html_option = option(
    "--html",
    callback=_page_path,
    metavar="FILE",
    help="Also write the results as a web page that needs no other file and no network.",
)

html_cases_option = flag(
    "--html-cases",
    help="Put the cases in the page, so that a click on a leaf or rule lists them.",
)

output_option = option(
    "-o",
    "--output",
    callback=lambda context, parameter, path: None if path == "-" else path,
    metavar="FILE",
    help="Write to FILE instead of standard output.",
)

help_options = together(
    click.version_option(__version__, message="c45py %(version)s"),
    click.help_option("-h", "--help"),
)

output_options = together(
    output_option,
    option(
        "--threads",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Threads to use; by default one per available CPU. Never changes a result.",
    ),
    help_options,
)

common_options = together(flag("--json", help="Write the report as JSON."), output_options)
