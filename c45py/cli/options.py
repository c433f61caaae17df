"""Every option, declared once for the parser, the help, the man page and the report."""

import re
from typing import Any

import click

from c45py import __version__
from c45py.cli.option_tools import (
    Decorator,
    Number,
    flag,
    option,
    parameter_option,
    together,
    type_of,
)
from c45py.data.readings import DAY_FIRST, MONTH_FIRST
from c45py.learn.parameters import (
    LEARNERS,
    C50Parameters,
    FuzzyParameters,
    ScorecardParameters,
    SmallTreeParameters,
)
from c45py.select.parameters import SELECTORS, MRMRParameters, RankParameters, SearchParameters
lazy from c45py.evaluate.requirements import parse_requirement

DEFAULT_TRIALS = 10
TYPED_TRIALS = "c45py.typed_trials"  # a key of the context's `meta`
BARE = 0  # the value of -u without a number


class Bands(click.IntRange):
    def __init__(self) -> None:
        allowed: Any = C50Parameters.allowed("bands")
        super().__init__(allowed.least, allowed.most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value is BARE else super().convert(value, param, ctx)


class Trials(click.IntRange):
    """It notes a number that was typed, since a bare -b gives way to -t."""

    def __init__(self) -> None:
        allowed: Any = C50Parameters.allowed("trials")
        super().__init__(allowed.least, allowed.most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx and isinstance(value, str):
            ctx.meta[TYPED_TRIALS] = True
        return super().convert(value, param, ctx)


def seed_option(description: str) -> Decorator:
    return option("-I", "--seed", type=int, metavar="SEED", echo="Random seed {}", help=description)


def stem_option(description: str) -> Decorator:
    return option(
        "-f",
        "--filestem",
        "stem",
        required=True,
        metavar="STEM",
        echo="Application `{}'",
        help=description,
    )


lenient_option = flag(
    "--lenient",
    echo="Bad values are unknown",
    help="Read bad values as unknown, and count them, instead of failing.",
)

division_option = flag(
    "--rounded-division",
    echo="Division is rounded",
    help="Make formulas divide as C5.0 does, so that 4 / 9 is 0.4.",
)

group_option = option(
    "--group",
    metavar="ATTR",
    help="Never part cases with the same ATTR between training and testing. By default ATTR is the"
    " label, such as a customer's ID; `none` turns that off.",
)

input_options = together(
    lenient_option,
    division_option,
    group_option,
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
    default=C50Parameters.name,
    show_default=True,
    echo="Learner {}",
    help="The kind of classifier to build. A forest is usually the most accurate.",
)

sets_option = option(
    "--sets",
    type=type_of(FuzzyParameters, "sets"),
    metavar="N",
    echo="{} fuzzy sets",
    help=f"Fuzzy sets for each numeric attribute; by default {FuzzyParameters.sets} for trees and"
    f" {RankParameters.sets} for ranking.",
)

growth_options = together(
    option(
        "--max-leaves",
        type=type_of(SmallTreeParameters, "max_leaves"),
        metavar="N",
        echo="At most {} leaves",
        help="Search for the best tree of at most N leaves.",
    ),
    option(
        "--max-rules",
        type=type_of(ScorecardParameters, "max_rules"),
        metavar="N",
        echo="At most {} rules, with points",
        help="Build a scorecard: at most N short rules, whose points add up.",
    ),
    flag(
        "-s",
        "--subsets",
        echo="Tests on discrete attribute groups",
        help="Group the values of discrete attributes, instead of giving each a branch.",
    ),
    parameter_option(
        C50Parameters,
        "-m",
        "--min-cases",
        metavar="CASES",
        echo="Tests require 2 branches with >={:g} cases",
        help="Split only where two branches get this many cases.",
    ),
    parameter_option(
        C50Parameters,
        "-c",
        "--confidence",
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
    parameter_option(
        FuzzyParameters,
        "--depth",
        metavar="N",
        echo="At most {} tests on a path",
        help="Limit the depth of a fuzzy tree.",
    ),
    flag(
        "--balance",
        echo="Classes count equally",
        help="Learn as if every class were equally common. Probabilities keep the true base rates.",
    ),
)

ensemble_options = together(
    flag("-r", "--rules", echo="Rule-based classifiers", help="Build rules instead of a tree."),
    option(
        "-b",
        "--boost",
        type=Trials(),
        is_flag=False,
        flag_value=DEFAULT_TRIALS,
        metavar="[TRIALS]",
        echo=lambda n: "Boosted classifiers" if n == DEFAULT_TRIALS else f"{n} boosting trials",
        help=f"Boost: build TRIALS classifiers that vote; by default {DEFAULT_TRIALS}.",
    ),
    option(
        "-t",
        "--trials",
        type=type_of(C50Parameters, "trials"),
        metavar="TRIALS",
        echo="{} boosting trials",
        help="C5.0's spelling of -b TRIALS. Not for c4.5.",
    ),
    flag(
        "-p",
        "--soft-thresholds",
        echo="Probability thresholds",
        help="Send values near a tree's thresholds partly down both branches.",
    ),
    flag(
        "--calibrate",
        echo="Calibrate on inner folds",
        help="Tune the probabilities by cross-validation, which builds up to 60 more classifiers.",
    ),
)

utility_option = option(
    "-u",
    "--utility",
    type=Bands(),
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
    help="For cfs, gain, gain-ratio and chi2, count unknown as a value of its own.",
)

search_options = together(
    parameter_option(
        SearchParameters,
        "--search",
        echo="Search {}",
        help="How CFS and the wrapper search the subsets.",
    ),
    parameter_option(
        SearchParameters,
        "--direction",
        echo="Search {}",
        help="Add attributes, or remove them. For mRMR's second stage, forward exchanges them.",
    ),
    flag(
        "--no-locally-predictive",
        echo="No locally predictive attributes",
        help="Do not let CFS add attributes after its search.",
    ),
    separate_unknowns_option,
    parameter_option(
        MRMRParameters,
        "--criterion",
        echo="mRMR criterion {}",
        help="For mRMR, order by relevance minus redundancy (mid), or by their quotient (miq).",
    ),
    flag(
        "--three-states",
        echo="Three states for numeric attributes",
        help="For mRMR, cut numeric attributes one standard deviation either side of the mean.",
    ),
    parameter_option(
        MRMRParameters,
        "--keep",
        metavar="N",
        echo="Keep {} attributes",
        help="How many attributes to keep. gain, gain-ratio, chi2, relief and oner need it. For"
        " mRMR, it is how many enter the second stage; by default cross-validation decides.",
    ),
)

# All that shape a model, as against its input, its evaluation and the report.
building_options = together(
    learner_option,
    ensemble_options,
    utility_option,
    growth_options,
    selection_options,
    search_options,
)

sample_option = option(
    "-S",
    "--sample",
    type=Number(0.1, 99.9),
    metavar="PERCENT",
    echo="Use {:g}% of data for training",
    help="Learn from a random sample of STEM.data. Any testing is on others of its cases.",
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
        help="Cross-validate N times, with 10 folds unless -X is given, and report each mean and a"
        " 95% interval.",
    ),
    seed_option("Random seed. By default -S and -X take it from the clock, and all else uses 0."),
)

date_order_option = option(
    "--day-first/--month-first",
    "dates",
    default=None,
    callback=lambda context, parameter, flag: {True: DAY_FIRST, False: MONTH_FIRST}.get(flag, ""),
    help="How to read dates such as 01/02/2024, if the column does not show it.",
)


def _encoding(context: click.Context, parameter: click.Parameter, name: str) -> str:
    try:
        b"text".decode(name or "ascii", "ignore")
    except LookupError, ValueError:
        raise click.BadParameter(
            f"{name!r} is not known; try utf-8, cp1250 or shift_jis."
        ) from None
    return name


table_options = together(
    option(
        "--sheet",
        default="",
        metavar="NAME",
        help="The sheet of a workbook, if several have the columns needed.",
    ),
    option(
        "--encoding",
        default="",
        callback=_encoding,
        metavar="NAME",
        help="The encoding of text that is neither Unicode nor Windows-1252.",
    ),
    date_order_option,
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

threads_option = option(
    "--threads",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Threads to use; by default one per available CPU. Never changes a result.",
)


def _address(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    parts = re.fullmatch(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:.%]+\]):([0-9]{1,5})", text or "")
    if text is not None and not (parts and 0 < int(parts[1]) < 1 << 16):
        raise click.BadParameter(f"{text!r} is not an address such as tcp://10.0.0.5:8786.")
    return text


scheduler_option = option(
    "--scheduler",
    callback=_address,
    is_private=True,
    metavar="ADDRESS",
    help="Run the folds or splits on the Dask cluster at ADDRESS, such as tcp://10.0.0.5:8786."
    " It is sent the cases, so it must be trusted. Never changes a result.",
)

output_options = together(output_option, threads_option, help_options)

common_options = together(flag("--json", help="Write the report as JSON."), output_options)


def _requirements(
    context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]
) -> tuple[str, ...]:
    try:
        return tuple(parse_requirement(text).text for text in texts)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


def require_option(where: str) -> Decorator:
    return option(
        "--require",
        multiple=True,
        callback=_requirements,
        metavar="BOUND",
        help=f"Exit with 3 unless a bound such as 'auc>=0.8' holds {where}. May be repeated.",
    )


positive_option = option(
    "--positive",
    metavar="CLASS",
    help="The class that precision, recall, AUC and gains look for; by default the rarer of two."
    " With more classes, the default is to average the measures over them.",
)
