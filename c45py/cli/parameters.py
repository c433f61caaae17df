"""From the options given to parameter records, refusing options that would mean nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from c45py.cli.console import warn
from c45py.cli.learning_options import TYPED_TRIALS
from c45py.cli.option_tools import is_given, spelling
from c45py.learn.parameters import LEARNERS, C45Parameters, LearnerParameters
from c45py.parameters import SEEDS, Parameters
from c45py.select.parameters import SELECTORS, Pipeline, TopRankedParameters

# An option sets the field of its own name, but for these.
FIELDS = {
    "utility": "bands",
    "no_global_pruning": "global_pruning",
    "no_locally_predictive": "locally_predictive",
}
SIZE_OPTIONS = {"max_leaves": "small-tree", "max_rules": "scorecard"}
SELECTORS_THAT_LEARN = ("wrapper", "mrmr")


def _takers(option: str, records: Mapping[str, type[Parameters]]) -> list[str]:
    field = "trials" if option == "boost" else FIELDS.get(option, option)
    names = [name for name, record in records.items() if field in record.field_names()]
    # C4.5's own -t means something else, so that only -b boosts it.
    return [name for name in names if (option, name) != ("trials", C45Parameters.name)]


def chosen_learners(context: click.Context) -> list[str]:
    """Without --learner, an option for a small model's size asks for that model."""
    named = context.params["learner"]
    implied = [name for option, name in SIZE_OPTIONS.items() if context.params[option]]
    if implied and not is_given(context, "learner"):
        if isinstance(named, str) and len(implied) > 1:
            raise click.UsageError("choose one of --max-leaves and --max-rules.")
        return implied
    return [named] if isinstance(named, str) else list(dict.fromkeys(named))


def checked_choices(context: click.Context) -> tuple[str, str | None]:
    """The learner and any selector, from the building options of one model."""
    given = context.params
    method = given["select"] or ("winnow" if given["winnow"] else None)
    if given["winnow"] and method != "winnow":
        raise click.UsageError("-w is --select winnow, and a run has one selector.")
    (learner,) = chosen_learners(context)
    check_options(context, [learner], [method] if method else [])
    return learner, method


def check_options(
    context: click.Context, learners: Sequence[str], selectors: Sequence[str], learns: bool = True
) -> None:
    """An option must apply to one of the learners or selectors in use."""
    given = context.params
    names = [name for name in given if is_given(context, name)]
    for name in names:
        if name == "seed" or (name == "utility" and not given[name]):  # they have other uses
            continue
        for records, chosen in ((LEARNERS, learners), (SELECTORS, selectors)):
            if (takers := _takers(name, records)) and not set(takers) & set(chosen):
                raise click.UsageError(
                    f"{spelling(context, name)} does not apply to"
                    f" {' or '.join(chosen) or 'a run without --select'};"
                    f" it is for {', '.join(takers)}."
                )
    for name in names if not learns and selectors[0] not in SELECTORS_THAT_LEARN else ():
        is_random = given["sample"] or selectors[0] in _takers("seed", SELECTORS)
        is_idle = name in ("learner", *SIZE_OPTIONS) or (name == "seed" and not is_random)
        is_learners = name != "seed" and _takers(name, LEARNERS)
        if is_idle or (is_learners and selectors[0] != "winnow"):
            raise click.UsageError(f"{spelling(context, name)} does not apply to {selectors[0]}.")
    for name in selectors:
        if issubclass(SELECTORS[name], TopRankedParameters) and not given["keep"]:
            raise click.UsageError(
                f"{name} only ranks the attributes; say how many to keep with --keep N."
            )
    boost, trials = given.get("boost"), given.get("trials")
    if boost and trials and boost != trials and TYPED_TRIALS in context.meta:
        raise click.UsageError(f"-b {boost} and -t {trials} ask for different numbers of trials.")
    # C5.0 accepts these, so scripts may have them.
    if given.get("utility") and (trials or boost or 1) > 1:
        warn("-u orders each boosted ruleset, but there are no bands to report")
    elif given.get("utility") and (given.get("folds") or given.get("repeats")):
        warn("-u orders each fold's ruleset, but cross-validation reports no bands")
    if given.get("soft_thresholds") and (given.get("rules") or given.get("utility")):
        warn("-p has no effect on rules, whose thresholds are always hard")


def make_record[Record: Parameters](record: type[Record], given: Mapping[str, Any]) -> Record:
    """From those of the options that it has fields for. The others are for other records."""
    values = {
        FIELDS.get(name, name): not value if name.startswith("no_") else value
        for name, value in given.items()
    }
    return record(**{n: values[n] for n in record.field_names() if values.get(n) is not None})


def make_pipeline(given: Mapping[str, Any], learner: str, selector: str | None) -> Pipeline:
    trials = given.get("trials") if learner in _takers("trials", LEARNERS) else None
    settled = {
        **given,
        "trials": trials or given.get("boost"),
        "rules": bool(given.get("rules") or given.get("utility")),
        "utility": given.get("utility") or None,
        "seed": (given["seed"] or 0) % SEEDS,
    }
    parameters: LearnerParameters = make_record(LEARNERS[learner], settled)
    return Pipeline(parameters, make_record(SELECTORS[selector], settled) if selector else None)
