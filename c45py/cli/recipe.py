"""From the options given to a recipe for learning, refusing combinations that mean nothing."""

from typing import TYPE_CHECKING

import click

from c45py.cli.console import warn
from c45py.cli.options import DEFAULT_TRIALS, is_given, spelling

if TYPE_CHECKING:
    from c45py.select.selection import Recipe

# For each learner, the options that it refuses, and why.
REFUSED = {
    "c5.0": {},
    "c4.5": {
        "rules": "C4.5's rule generator is not implemented; C5.0's replaces it",
        "subsets": "C4.5's value groups are not implemented; C5.0's replace them",
        "soft_thresholds": "C4.5's soft thresholds are not implemented; C5.0's replace them",
        "no_global_pruning": "it has no global pruning, and C4.5's own -g (plain gain) is absent",
        "trials": "C4.5's own -t (windowing) is absent; -b TRIALS boosts",
    },
}


def check_learning_options(context: click.Context) -> None:
    given = context.params
    for name, reason in REFUSED[given["learner"]].items():
        if is_given(context, name) or (name == "rules" and given["utility"]):
            option = spelling(context, name) if is_given(context, name) else "-u BANDS"
            raise click.UsageError(f"{option} does not apply to {given['learner']}: {reason}.")
    boost, trials = given["boost"], given["trials"]
    if boost and trials and boost not in (trials, DEFAULT_TRIALS):
        raise click.UsageError(f"-b {boost} and -t {trials} ask for different numbers of trials.")
    # C5.0 accepts these, so scripts may have them.
    if given["utility"] and (trials or boost or 1) > 1:
        warn("-u orders each boosted ruleset, but there are no bands to report")
    if given["soft_thresholds"] and (given["rules"] or given["utility"]):
        warn("-p has no effect on rules, whose thresholds are always hard")


def make_recipe(context: click.Context) -> "Recipe":
    from c45py.learn.settings import Settings
    from c45py.select.selection import Recipe

    given = context.params
    settings = Settings(
        learner=given["learner"],
        min_cases=given["min_cases"],
        confidence=given["confidence"],
        subsets=given["subsets"],
        global_pruning=not given["no_global_pruning"],
        soft_thresholds=given["soft_thresholds"],
        rules=bool(given["rules"] or given["utility"]),
        bands=given["utility"] or 0,
        trials=given["trials"] or given["boost"] or 1,
    )
    if not given["winnow"]:
        return Recipe(settings)
    from c45py.select.winnowing import winnow

    return Recipe(settings, winnow)
