"""The options with which predict makes a list to act on."""

import re
lazy import csv
lazy from fractions import Fraction

import click

from c45py.cli import option_tools
from c45py.cli.option_tools import is_given, spelling

NAMES = ("keep_columns", "rank_by", "top", "threshold", "reasons")
MOST_REASONS = 100


def names(text: str) -> tuple[str, ...]:
    try:
        found = [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]
    except csv.Error:
        found = []
    if not (found and all(found)):
        raise click.BadParameter('it takes names between commas, such as phone,"city, state".')
    return tuple(dict.fromkeys(found))


def _top(text: str) -> int | Fraction:
    if re.fullmatch(r"[0-9]{1,18}", text) and int(text):
        return int(text)
    is_share = re.fullmatch(r"[0-9]{0,3}\.?[0-9]{1,18}%", text)
    if not (is_share and 0 < (share := Fraction(text[:-1]) / 100) <= 1):
        raise click.BadParameter("it takes a number of cases, such as 100, or a share, as 10%.")
    return share


def _threshold(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")  # a class may be called <=50K
    if not name:
        raise click.BadParameter("it takes a class and a probability, such as yes=0.3.")
    return name.strip(), option_tools.Number(0, 1).convert(number, None, None)


list_options = option_tools.together(
    option_tools.option(
        "--keep-columns",
        type=names,
        metavar="A,B",
        help="Copy these columns of the input, whether or not the model knows them.",
    ),
    option_tools.option(
        "--rank-by", metavar="CLASS", help="Put the cases likeliest to be of this class first."
    ),
    option_tools.option(
        "--top",
        type=_top,
        metavar="N|N%",
        help="With --rank-by, keep only the first N cases, or N%.",
    ),
    option_tools.option(
        "--threshold",
        type=_threshold,
        metavar="CLASS=P",
        help="Predict this class exactly when its probability is at least P.",
    ),
    option_tools.option(
        "--reasons",
        type=click.IntRange(1, MOST_REASONS),
        metavar="N",
        help="Add the N conditions that most moved each case's probability.",
    ),
)


def check_list_options(context: click.Context) -> None:
    given = context.params
    if given["top"] and given["rank_by"] is None:
        raise click.UsageError("--top keeps the start of a ranking; give --rank-by CLASS too.")
    for name in NAMES:
        if given["layout"] == "sample" and is_given(context, name):
            raise click.UsageError(
                f"{spelling(context, name)} does not apply to --format sample, which gives"
                " C5.0's figures; use csv or jsonl."
            )
