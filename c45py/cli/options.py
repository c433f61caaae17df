"""The options for input, evaluation and output that several commands share.

Each is declared once, for the parser, the help, the man page and the report.
"""

import re

import click

from c45py import __version__
from c45py.cli.option_tools import Decorator, Number, flag, option, together
from c45py.data.readings import DAY_FIRST, MONTH_FIRST
lazy from c45py.evaluate.requirements import parse_requirement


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
    help="Keep cases with the same ATTR on one side of each split or fold. By default ATTR is the"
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

sample_option = option(
    "-S",
    "--sample",
    type=Number(0.1, 99.9),
    metavar="PERCENT",
    echo="Use {:g}% of data for training",
    help="Learn from a random sample of STEM.data, and test on others of its cases. With -X,"
    " cross-validate on the sample alone.",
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
    help="The class that precision, recall, AUC and gains look for; by default the rarer of two,"
    " in cases or else in weight. With more classes, the default is to average the measures over"
    " them.",
)
