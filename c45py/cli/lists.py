"""The options with which predict makes a list to act on."""

import re
from typing import Any
lazy import csv
lazy from fractions import Fraction

import click

from c45py.cli import options

NAMES = ("keep_columns", "rank_by", "top", "threshold", "reasons")
MOST_REASONS = 100


class Names(click.ParamType[tuple[str, ...]]):
    name = "names"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, ...]:
        if isinstance(value, tuple):
            return value
        try:
            names = [name.strip() for name in next(csv.reader([value], skipinitialspace=True))]
        except csv.Error:
            names = []
        if not (names and all(names)):
            self.fail('it takes names between commas, such as phone,"city, state".', param, ctx)
        return tuple(dict.fromkeys(names))


class Top(click.ParamType["int | Fraction"]):
    name = "top"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | Fraction:
        if not isinstance(value, str):
            given: int | Fraction = value
            return given
        if re.fullmatch(r"[0-9]{1,18}", value) and int(value):
            return int(value)
        is_share = re.fullmatch(r"[0-9]{0,3}\.?[0-9]{1,18}%", value)
        if not (is_share and 0 < (share := Fraction(value[:-1]) / 100) <= 1):
            self.fail(
                "it takes a number of cases, such as 100, or a share, such as 10%.", param, ctx
            )
        return share


class Threshold(click.ParamType[tuple[str, float]]):
    name = "threshold"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, float]:
        if isinstance(value, tuple):
            return value
        name, _, number = value.rpartition("=")  # a class may be called <=50K
        if not name:
            self.fail("it takes a class and a probability, such as yes=0.3.", param, ctx)
        return name.strip(), options.Number(0, 1).convert(number, param, ctx)


list_options = options.together(
    options.option(
        "--keep-columns",
        type=Names(),
        metavar="A,B",
        help="Copy these columns of the input, whether or not the model knows them.",
    ),
    options.option(
        "--rank-by", metavar="CLASS", help="Put the cases likeliest to be of this class first."
    ),
    options.option(
        "--top", type=Top(), metavar="N|N%", help="With --rank-by, keep only so many of the cases."
    ),
    options.option(
        "--threshold",
        type=Threshold(),
        metavar="CLASS=P",
        help="Predict this class exactly when its probability is at least P.",
    ),
    options.option(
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
        if given["layout"] == "sample" and options.is_given(context, name):
            raise click.UsageError(
                f"{options.spelling(context, name)} does not apply to --format sample, which gives"
                " C5.0's figures; use csv or jsonl."
            )
