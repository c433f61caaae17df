"""From the options given to recipes for learning, refusing options that would mean nothing."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from c45py.cli.console import warn
from c45py.cli.options import DEFAULT_TRIALS, is_given, spelling

if TYPE_CHECKING:
    from c45py.select.selection import Recipe

TREES = ("c5.0", "c4.5")
FUZZY = ("fuzzy-id3", "fuzzy-rough-id3")
# The learners that each option applies to, if not all. C4.5's own -s, -p, -g and -t mean other
# things than C5.0's, and are not implemented.
LEARNERS_OF = {
    "rules": ("c5.0", *FUZZY),
    "utility": ("c5.0",),
    "subsets": ("c5.0",),
    "soft_thresholds": ("c5.0",),
    "no_global_pruning": ("c5.0",),
    "trials": ("c5.0", "naive-bayes", *FUZZY),
    "min_cases": TREES,
    "confidence": TREES,
    "discretise": ("naive-bayes",),
    "sets": FUZZY,
    "depth": FUZZY,
}
SELECTORS_OF = {
    "search": ("cfs", "wrapper"),
    "direction": ("cfs", "wrapper", "mrmr"),
    "no_locally_predictive": ("cfs",),
    "separate_unknowns": ("cfs",),
    "criterion": ("mrmr",),
    "three_states": ("mrmr",),
    "keep": ("mrmr",),
}


def check_options(
    context: click.Context, learners: Sequence[str], selectors: Sequence[str], learns: bool = True
) -> None:
    """An option must apply to one of the learners or selectors in use."""
    given = context.params
    for users, chosen in ((LEARNERS_OF, learners), (SELECTORS_OF, selectors)):
        for name, takers in users.items():
            bare = name == "utility" and not given.get(name)
            if is_given(context, name) and not bare and not set(takers) & set(chosen):
                raise click.UsageError(
                    f"{spelling(context, name)} does not apply to"
                    f" {' or '.join(chosen) or 'a run without --select'};"
                    f" it is for {', '.join(takers)}."
                )
    for name in ("learner", "seed", *LEARNERS_OF) if not learns else ():
        uses = ("wrapper", "mrmr") + ("winnow",) * (name not in ("learner", "seed"))
        sampling = name == "seed" and given["sample"]
        if is_given(context, name) and selectors[0] not in uses and not sampling:
            raise click.UsageError(f"{spelling(context, name)} does not apply to {selectors[0]}.")
    boost, trials = given.get("boost"), given.get("trials")
    if boost and trials and boost not in (trials, DEFAULT_TRIALS):
        raise click.UsageError(f"-b {boost} and -t {trials} ask for different numbers of trials.")
    # C5.0 accepts these, so scripts may have them.
    if given.get("utility") and (trials or boost or 1) > 1:
        warn("-u orders each boosted ruleset, but there are no bands to report")
    if given.get("soft_thresholds") and (given.get("rules") or given.get("utility")):
        warn("-p has no effect on rules, whose thresholds are always hard")


def make_recipe(given: Mapping[str, Any], learner: str, method: str | None) -> "Recipe":
    from c45py.evaluate.splits import SEEDS
    from c45py.learn.settings import Settings
    from c45py.select.selection import Recipe, Search

    def option(name: str) -> Any:
        """Its value, unless it is meant for another of the run's learners."""
        return given.get(name) if learner in LEARNERS_OF[name] else None

    settings = Settings(
        learner=learner,
        min_cases=given["min_cases"],
        confidence=given["confidence"],
        subsets=bool(option("subsets")),
        global_pruning=not option("no_global_pruning"),
        soft_thresholds=bool(option("soft_thresholds")),
        rules=bool(option("rules") or option("utility")),
        bands=option("utility") or 0,
        discretise=bool(option("discretise")),
        fuzzy_sets=option("sets") or Settings().fuzzy_sets,
        depth=option("depth"),
        trials=given.get("trials") or given.get("boost") or 1,
    )
    search = Search(
        method=method or "",
        greedy=given["search"] == "greedy",
        backward=given["direction"] == "backward",
        locally_predictive=not given["no_locally_predictive"],
        separate_unknowns=given["separate_unknowns"],
        quotient=given["criterion"] == "miq",
        three_states=given["three_states"],
        keep=given["keep"],
        seed=(given["seed"] or 0) % SEEDS,
    )
    return Recipe(settings, search)
