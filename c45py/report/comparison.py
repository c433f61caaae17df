"""A comparison as text, CSV or plain data."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from c45py.evaluate.comparison import Outcome, Test
from c45py.report.measure_records import values_record
from c45py.report.plain_tables import aligned, defused

MARKS = {1: "+", 0: " ", -1: "-"}
MEASURES: dict[str, Callable[[Outcome], str]] = {
    "mean attributes kept": lambda outcome: f"{outcome.attributes:.1f}",
    "mean size (leaves or rules)": lambda outcome: f"{outcome.size:.1f}",
    "mean seconds to select and learn": lambda outcome: f"{outcome.seconds:.3f}",
}


def comparison_text(outcomes: Sequence[Outcome], runs: int, seed: int) -> Iterator[str]:
    yield f"{runs} random splits, seed {seed}. + and - mark a significant difference (5%) from no\n"
    yield "selection: first by the paired t-test, then by the corrected resampled t-test.\n"
    if any(outcome.mean_cost is not None for outcome in outcomes):
        yield "Data with costs is judged by mean cost, and + marks a lower one.\n"
    for learner in dict.fromkeys(outcome.learner for outcome in outcomes):
        by_stem = group_by_stem([outcome for outcome in outcomes if outcome.learner == learner])
        with_costs = [row for row in by_stem if row[0].mean_cost is not None]
        without_costs = [row for row in by_stem if row[0].mean_cost is None]
        tables = {"accuracy (%)": [*_rows(by_stem, _accuracy, "  "), *_tallies(without_costs)]}
        if with_costs:
            tables["mean cost"] = [*_rows(with_costs, _cost, "  "), *_tallies(with_costs)]
        for title, cell in MEASURES.items():
            if learner != "naive-bayes" or "size" not in title:
                tables[title] = _rows(by_stem, cell)
        for title, rows in tables.items():
            yield f"\n{learner}: {title}\n\n"
            yield from aligned(rows, indent="  ")
    for row in group_by_stem(outcomes):
        if winner := stem_winner(row):
            yield f"\n{row[0].stem}: {winner}\n  {winning_margin(row)}\n"
    if winner := overall_winner(outcomes):
        yield f"\n{winner}\n"


def group_by_stem(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    return [list(group) for _, group in groupby(outcomes, lambda outcome: outcome.stem)]


def stem_winner(outcomes: Sequence[Outcome]) -> str | None:
    """A sentence on the outcomes of one stem, unless there is nothing to choose between."""
    if len(outcomes) == 1:
        return None
    best = [outcome for outcome in outcomes if outcome.best]
    cost, accuracy = best[0].mean_cost, 100 * best[0].accuracy
    merit = f"highest accuracy, {accuracy:.2f}%" if cost is None else f"lowest cost, {cost:.3f}"
    return f"{listed([each.name for each in best])} {'share' if best[1:] else 'has'} the {merit}."


def winning_margin(outcomes: Sequence[Outcome]) -> str:
    tests = {each.name: each.against_best for each in outcomes if each.against_best}
    close = [name for name, test in tests.items() if not test.verdict]
    if not tests:
        return "There is nothing to choose between them."
    if not close:
        return "By the corrected test, that is significantly better than the rest."
    rivals = "any of the rest" if len(close) == len(tests) > 1 else listed(close, "or")
    return f"By the corrected test, that is not significantly better than {rivals}."


def overall_winner(outcomes: Sequence[Outcome]) -> str | None:
    n_stems = len(group_by_stem(outcomes))
    if n_stems in (1, len(outcomes)):
        return None
    wins = Counter(outcome.name for outcome in outcomes if outcome.best)
    most = max(wins.values())
    names = [name for name, count in wins.items() if count == most]
    verb = "are each" if names[1:] else "is"
    return f"{listed(names)} {verb} best on {most} of the {n_stems} data sets."


def listed(names: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else names[0]


def _accuracy(outcome: Outcome) -> str:
    return f"{100 * outcome.accuracy:.2f}{_marks(outcome) if outcome.mean_cost is None else '  '}"


def _cost(outcome: Outcome) -> str:
    return f"{outcome.mean_cost:.3f}{_marks(outcome)}"


def _marks(outcome: Outcome) -> str:
    tests = outcome.paired, outcome.corrected
    return "".join(MARKS[test.verdict if test else 0] for test in tests)


def _rows(
    by_stem: list[list[Outcome]], cell: Callable[[Outcome], str], padding: str = ""
) -> list[list[str]]:
    heading = ["data", "train", *(outcome.selector + padding for outcome in by_stem[0])]
    return [heading, *([row[0].stem, str(row[0].n_training), *map(cell, row)] for row in by_stem)]


def _tallies(by_stem: list[list[Outcome]]) -> Iterator[list[str]]:
    for name in ("paired", "corrected") if by_stem and len(by_stem[0]) > 1 else ():
        columns = [
            [getattr(o, name).verdict for o in c] for c in list(zip(*by_stem, strict=True))[1:]
        ]
        yield [f"wins:losses, {name}", "", "", *(f"{c.count(1)}:{c.count(-1)}  " for c in columns)]


def outcome_record(outcome: Outcome) -> dict[str, Any]:
    record = outcome._asdict()
    measured, classes = record.pop("measured"), record.pop("classes")
    # Last, since a script may know the other columns of the CSV by their places.
    last = {name: record.pop(name) for name in Outcome._fields[Outcome._fields.index("name") :]}
    for name in ("paired", "corrected", "against_best"):
        test = record.pop(name)
        record |= {f"{name}_{field}": test and getattr(test, field) for field in Test._fields}
    return record | values_record(measured, classes) | last


def tally_records(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    tallies: dict[tuple[str, str], dict[str, Any]] = {}
    for outcome in outcomes:
        for name in ("paired", "corrected") if outcome.paired else ():
            keys = {"learner": outcome.learner, "selector": outcome.selector}
            tally = tallies.setdefault((outcome.learner, outcome.selector), keys)
            for result, verdict in (("wins", 1), ("losses", -1)):
                key = f"{name}_{result}"
                tally[key] = tally.get(key, 0) + (getattr(outcome, name).verdict == verdict)
    return list(tallies.values())


def comparison_csv(outcomes: Sequence[Outcome]) -> str:
    records = [outcome_record(each) for each in outcomes]
    for record in records:
        record |= {key: defused(value) for key, value in record.items() if isinstance(value, str)}
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()
