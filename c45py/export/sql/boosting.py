"""Combines the trials' decisions, as models/ensemble.py does."""

from collections.abc import Mapping
from itertools import batched

from c45py.export.sql.decisions import Decision, first_highest
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import Step, numbered
from c45py.models.ensemble import Ensemble

TRIALS_PER_LAYER = 10
TALLY = "The trials vote with C5.0's confidences, added up in order and in single precision."


def combined(query: Pipeline, trial: Decision, ensemble: Ensemble) -> Decision:
    estimates = numbered("sum", len(trial.estimates))
    sums = {name: f"sum({each})" for name, each in zip(estimates, trial.estimates, strict=True)}
    if ensemble.calibration.decides:  # by the probabilities, so the votes do not matter
        query.compute("_trials", "Each trial's estimates.", trial.estimates)
        query.group("_ensemble", "", sums)
        return Decision("", estimates)
    query.compute("_trials", "Each trial's decision.", [trial.label, trial.vote, *trial.estimates])
    tally = _nested_tally if query.dialect.has_singles else _recursive_tally
    total, *votes = tally(query, trial, len(ensemble.members), sums)
    shares = [
        query.add(f"coalesce({query.dialect.single(f'{won} / nullif({total}, 0)')}, 0)", won, total)
        for won in votes
    ]
    return Decision(first_highest(query, shares, str(ensemble.default_class))[0], estimates)


def _ballot(label: str, vote: str, n_classes: int) -> list[str]:
    """What a trial adds to the total, and to each class."""
    return [vote, *(f"CASE WHEN {label} = {n} THEN {vote} ELSE 0 END" for n in range(n_classes))]


def _nested_tally(
    query: Pipeline, trial: Decision, n_trials: int, sums: Mapping[str, str]
) -> list[str]:
    pairs = list(zip(numbered("label", n_trials), numbered("vote", n_trials), strict=True))
    pivoted = {
        name: f"max(CASE WHEN trial = {number} THEN {column} END)"
        for number, pair in enumerate(pairs)
        for name, column in zip(pair, (trial.label, trial.vote), strict=True)
    }
    query.group("_ensemble", TALLY, {**sums, **pivoted})
    tallies = ["0"] * (1 + len(sums))
    for group in batched(pairs, TRIALS_PER_LAYER, strict=False):
        inputs = [*tallies, *(column for pair in group for column in pair)]
        for label, vote in group:
            added = zip(tallies, _ballot(label, vote, len(sums)), strict=True)
            tallies = [query.dialect.single(f"{tally} + {more}") for tally, more in added]
        tallies = [query.add(tally, *inputs) for tally in tallies]
    return tallies


def _recursive_tally(
    query: Pipeline, trial: Decision, n_trials: int, sums: Mapping[str, str]
) -> list[str]:
    tallies = ["total", *numbered("votes", len(sums))]
    ballot = _ballot(f"d.{trial.label}", f"d.{trial.vote}", len(sums))
    added = [query.dialect.single(f"t.{a} + {b}") for a, b in zip(tallies, ballot, strict=True)]
    added += [f"t.{a} + d.{b}" for a, b in zip(sums, trial.estimates, strict=True)]
    body = f"""SELECT id, 0{", 0e0" * len(added)} FROM {query.source} WHERE trial = 0
  UNION ALL
  SELECT t.id, t.trial + 1,
    {",\n    ".join(added)}
  FROM _tally AS t CROSS JOIN {query.source} AS d WHERE d.id = t.id AND d.trial = t.trial"""
    columns = [*tallies, *sums]
    query.steps.append(Step("_tally", TALLY, body, ", ".join(["id, trial", *columns]), False))
    last = Step("_ensemble", "", f"SELECT * FROM _tally WHERE trial = {n_trials}")
    query.follow(last, ["id"], columns)
    return tallies
