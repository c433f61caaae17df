"""The options that shape a model: its learner, that learner's settings, and any selection."""

from typing import Any

import click

from c45py.cli.option_tools import flag, option, parameter_option, together, type_of
from c45py.learn.parameters import (
    LEARNERS,
    C50Parameters,
    FuzzyParameters,
    ScorecardParameters,
    SmallTreeParameters,
)
from c45py.select.parameters import SELECTORS, MRMRParameters, RankParameters, SearchParameters

DEFAULT_TRIALS = 10
TYPED_TRIALS = "c45py.typed_trials"  # a key of the context's `meta`
BARE = 0  # the value of -u without a number


class _OptionalCount(click.IntRange):
    """A parameter of C5.0's, for an option that may be given without it."""

    def __init__(self, name: str) -> None:
        allowed: Any = C50Parameters.allowed(name)
        super().__init__(allowed.least, allowed.most)


class Bands(_OptionalCount):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value is BARE else super().convert(value, param, ctx)


class Trials(_OptionalCount):
    """It notes a number that was typed, since a bare -b gives way to -t."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx and isinstance(value, str):
            ctx.meta[TYPED_TRIALS] = True
        return super().convert(value, param, ctx)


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
    help=f"Fuzzy sets for each numeric attribute; by default {FuzzyParameters.sets} for a fuzzy"
    f" tree, and {RankParameters.sets} for the rank command.",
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
        help="Search for the best groups of values for each test on a discrete attribute.",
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
        type=Trials("trials"),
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
    type=Bands("bands"),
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
    help="Count unknown as a value of its own for gain, gain-ratio, chi2 or selection by cfs.",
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

building_options = together(
    learner_option,
    ensemble_options,
    utility_option,
    growth_options,
    selection_options,
    search_options,
)
